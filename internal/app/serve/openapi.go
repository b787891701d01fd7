package serve

import (
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strconv"

	"github.com/danielgtaylor/huma/v2"

	"github.com/doccls/doccls/internal/app/explain"
)

// answer describes what classifier.Decision.AppendJSON writes. A test holds the two together.
type answer struct {
	ID         string      `json:"id"`
	Label      *string     `json:"label" required:"false" doc:"The most probable class, or null if there is a reason."`
	Confidence float64     `json:"confidence,omitempty" doc:"The probability that the most probable class is right."`
	Labels     []string    `json:"labels,omitempty" doc:"All that apply, from a model with several labels a document."`
	Value      *float64    `json:"value" required:"false" doc:"A regression's number, or null if there is a reason."`
	Low        *float64    `json:"low" required:"false" doc:"The start of the value's 90% interval."`
	High       *float64    `json:"high" required:"false" doc:"The end of the value's 90% interval."`
	Reason     string      `json:"reason,omitempty" enum:"empty,no_evidence,low_confidence,unfamiliar,unreadable" doc:"Why there is no answer."`
	Unfamiliar bool        `json:"unfamiliar,omitempty" doc:"The answer is given, but the document is unlike the training ones."`
	Error      string      `json:"error,omitempty" doc:"Why the document is unreadable."`
	Top        []candidate `json:"top,omitempty"`
}

type candidate struct {
	Label      string  `json:"label"`
	Confidence float64 `json:"confidence"`
	Score      float64 `json:"score"`
}

func (answer) TransformSchema(_ huma.Registry, s *huma.Schema) *huma.Schema {
	s.AdditionalProperties = &huma.Schema{Type: huma.TypeNumber, Nullable: true, Description: "score_LABEL: that label's probability."}
	return s
}

func (values) Schema(huma.Registry) *huma.Schema { return oneOrList(typed(huma.TypeString, "")) }

func (confidences) Schema(huma.Registry) *huma.Schema {
	return oneOrList(anyOf(typed(huma.TypeNumber, ""), typed(huma.TypeString, "")))
}

func (s *Server) describeAPI(w http.ResponseWriter, _ *http.Request) error {
	return sendValue(w, s.openAPI())
}

// openAPI describes the routes for programs. huma only writes the description:
// its handlers would parse and validate each body a second time.
func (s *Server) openAPI() *huma.OpenAPI {
	registry := huma.NewMapRegistry("#/components/schemas/", huma.DefaultSchemaNamer)
	api := &huma.OpenAPI{
		OpenAPI:    "3.1.0",
		Info:       &huma.Info{Title: "doccls", Version: s.Version, Description: "Classifies documents with one model."},
		Components: &huma.Components{Schemas: registry},
	}
	body, query := requestBody(registry), queryParameters(registry)
	operations := map[string]*huma.Operation{
		"/v1/classify": {
			OperationID: "classify", Summary: "Give each document a label, or a regression's value", Parameters: query, RequestBody: body,
			Responses: responses(jsonType, oneOrBatch(schemaOf[answer](registry))),
		},
		"/v1/explain": {
			OperationID: "explain", Summary: "Show what counts for and against each answer", Parameters: query, RequestBody: body,
			Responses: responses(jsonType, oneOrBatch(explanationSchema(registry))),
		},
		"/v1/model": {OperationID: "model", Summary: "Describe the model", Responses: responses(jsonType, modelSchema(registry))},
		"/metrics":  {OperationID: "metrics", Summary: "Metrics for Prometheus", Responses: responses("text/plain", typed(huma.TypeString, ""))},
		"/healthz":  {OperationID: "health", Summary: "Tell that the server is up", Responses: responses(jsonType, typed(huma.TypeObject, ""))},
	}
	if s.Access.Token != "" {
		api.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}}
	}
	refusal := map[string]*huma.MediaType{problemType: {Schema: schemaOf[problem](registry)}}
	for _, route := range s.routes() {
		op := operations[route.path]
		if op == nil {
			continue
		}
		op.Method, op.Path = route.method, route.path
		op.Responses["default"] = &huma.Response{Description: "A refusal", Content: refusal}
		if s.Access.Token != "" && !route.open {
			op.Security = []map[string][]string{{"token": {}}}
		}
		api.AddOperation(op)
	}
	return api
}

func requestBody(registry huma.Registry) *huma.RequestBody {
	document := map[string]*huma.Schema{
		"id":     anyOf(typed(huma.TypeString, "Comes back in the answer."), typed(huma.TypeNumber, "")),
		"text":   typed(huma.TypeString, "The document's text."),
		"fields": typed(huma.TypeObject, "The document's columns, by the names that the model was trained on."),
	}
	item := anyOf(typed(huma.TypeString, "A text."), &huma.Schema{
		Type: huma.TypeObject, Properties: document, Description: "A document, or a row as JSON Lines holds it.",
	})
	inJSON, inForm := parametersSchema(registry), parametersSchema(registry)
	maps.Copy(inJSON.Properties, document)
	inJSON.Properties["documents"] = listOf(item)
	file := &huma.Schema{Type: huma.TypeString, Format: "binary"}
	inForm.Properties["file"], inForm.Properties["text"] = file, document["text"]
	return &huma.RequestBody{Required: true, Content: map[string]*huma.MediaType{
		jsonType:                   {Schema: inJSON, Example: map[string]string{"text": "Where is my parcel?"}},
		formType:                   {Schema: inForm},
		"application/octet-stream": {Schema: file},
	}}
}

func parametersSchema(registry huma.Registry) *huma.Schema {
	return huma.SchemaFromType(registry, reflect.TypeFor[parameters]())
}

func queryParameters(registry huma.Registry) (query []*huma.Param) {
	schemas := parametersSchema(registry).Properties
	schemas[nameParameter] = typed(huma.TypeString, "Take the body for a file of this name.")
	for _, name := range slices.Sorted(maps.Keys(schemas)) {
		query = append(query, &huma.Param{Name: name, In: "query", Description: schemas[name].Description, Schema: schemas[name]})
	}
	return query
}

// modelSchema allows the null that huma leaves out for a pointer to a struct.
func modelSchema(registry huma.Registry) *huma.Schema {
	ref := schemaOf[modelDescription](registry)
	properties := registry.SchemaFromRef(ref.Ref).Properties
	properties["held_out"] = anyOf(properties["held_out"], typed("null", ""))
	return ref
}

// explanationSchema makes optional what huma takes for required in an embedded pointer.
func explanationSchema(registry huma.Registry) *huma.Schema {
	ref := schemaOf[explain.Explanation](registry)
	schema, estimate := registry.SchemaFromRef(ref.Ref), huma.SchemaFromType(registry, reflect.TypeFor[explain.Estimate]())
	schema.Required = slices.DeleteFunc(schema.Required, func(name string) bool { return estimate.Properties[name] != nil })
	return ref
}

func responses(mediaType string, schema *huma.Schema) map[string]*huma.Response {
	content := map[string]*huma.MediaType{mediaType: {Schema: schema}}
	return map[string]*huma.Response{strconv.Itoa(http.StatusOK): {Description: "OK", Content: content}}
}

func oneOrBatch(one *huma.Schema) *huma.Schema {
	return anyOf(one, &huma.Schema{
		Type: huma.TypeObject, Properties: map[string]*huma.Schema{"answers": listOf(one)}, Required: []string{"answers"},
		Description: "For a list, a table, an archive or several files.",
	})
}

func schemaOf[T any](registry huma.Registry) *huma.Schema {
	return registry.Schema(reflect.TypeFor[T](), true, "")
}

func typed(name, description string) *huma.Schema {
	return &huma.Schema{Type: name, Description: description}
}

func anyOf(schemas ...*huma.Schema) *huma.Schema { return &huma.Schema{AnyOf: schemas} }

func listOf(item *huma.Schema) *huma.Schema { return &huma.Schema{Type: huma.TypeArray, Items: item} }

func oneOrList(item *huma.Schema) *huma.Schema { return anyOf(item, listOf(item)) }

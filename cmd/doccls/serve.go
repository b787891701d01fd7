package main

import (
	"context"
	"errors"
	"net"
	"os"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/spf13/cobra"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/app/serve"
	"github.com/doccls/doccls/internal/app/web"
	stored "github.com/doccls/doccls/internal/model"
)

type serveOptions struct {
	data      dataFlags
	abstain   abstainFlags
	policy    classifier.Policy
	listen    string
	tokenFile string
	noAuth    bool
	limits    serve.Limits
}

func newServeCommand(app *app) *cobra.Command {
	opts := serveOptions{limits: serve.Limits{MaxBody: 32 << 20, MaxExplain: 256 << 10, MaxMemory: 1536 << 20}}
	cmd := &cobra.Command{
		Use:   "serve MODEL",
		Short: "Answer other programs over HTTP",
		Long: `Answer over HTTP as classify and explain do, with a page at / to try the model.
/openapi.json describes the requests, which may overrule --top, --score,
--min-confidence and --precision.

The model is loaded again when its file changes. Ctrl-C and SIGTERM let the
requests under way finish.`,
		Example: `  doccls serve mail.model
  curl localhost:8080/v1/classify -d '{"text": "Where is my parcel?"}'
  curl localhost:8080/v1/classify -F file=@letter.pdf
  doccls serve mail.model --listen :8080 --token-file token.txt`,
		Args: takes("MODEL"),
		RunE: func(cmd *cobra.Command, args []string) error { return opts.run(cmd.Context(), app, args[0]) },
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.listen, "listen", "127.0.0.1:8080", "listen on `ADDR`; port 0 takes a free one")
	flags.StringVar(&opts.tokenFile, "token-file", "", "answer only requests that bear the token in this `FILE`")
	flags.BoolVar(&opts.noAuth, "no-auth", false, "answer anyone who can reach the address, under any host name")
	flags.Var(&opts.limits.MaxBody, "max-body", "most data in one request")
	flags.IntVar(&opts.limits.MaxBatch, "max-batch", 10_000, "take at most `N` documents in one request")
	flags.Var(&opts.limits.MaxExplain, "max-explain", "most text in one document that is explained")
	flags.Var(&opts.limits.MaxMemory, "max-memory", "about the most memory for the requests under way")
	flags.IntVar(&opts.limits.MaxConcurrent, "max-concurrent", 0, "work on at most `N` requests at once (default: 8 a core)")
	flags.DurationVar(&opts.limits.ReadTimeout, "read-timeout", 10*time.Second, "most `TIME` for a request's body to arrive")
	flags.DurationVar(&opts.limits.Timeout, "timeout", time.Minute, "most `TIME` for the work on one request")
	flags.IntVar(&opts.policy.Top, "top", 0, "also list the `K` most probable classes")
	flags.StringArrayVar(&opts.policy.Scores, "score", nil, "add the probability of `LABEL`, as score_LABEL (repeatable)")
	opts.abstain.register(cmd)
	opts.data.register(cmd)
	cmd.MarkFlagsMutuallyExclusive("token-file", "no-auth")
	return cmd
}

func (opts *serveOptions) run(ctx context.Context, app *app, modelPath string) error {
	address, err := net.ResolveTCPAddr("tcp", opts.listen)
	if err != nil {
		return usagef("--listen takes HOST:PORT, such as 127.0.0.1:8080: %w", err)
	}
	if !web.IsLoopback(address) && opts.tokenFile == "" && !opts.noAuth {
		return usagef("other machines can reach --listen %q; add --token-file FILE, or --no-auth to answer anyone", opts.listen)
	}
	settings, err := opts.settings(app)
	if err != nil {
		return err
	}
	server, err := serve.New(modelPath, settings)
	if _, unknown := errors.AsType[*classifier.UnknownLabelError](err); unknown || errors.Is(err, stored.ErrNoClasses) {
		return usageError{err}
	} else if err != nil {
		return err
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return err
	}
	defer paceCollector()()
	if os.Getenv("GOMEMLIMIT") == "" { // Garbage must fit too.
		var loaded runtime.MemStats
		runtime.ReadMemStats(&loaded)
		defer debug.SetMemoryLimit(debug.SetMemoryLimit(int64(loaded.Sys) + int64(min(opts.limits.MaxMemory, 1<<60))))
	}
	app.grace.Store(int64(settings.Limits.Grace()))
	app.notef("Serving %s at %s", modelPath, web.URL(listener.Addr()))
	return server.Serve(ctx, listener)
}

func (opts *serveOptions) settings(app *app) (serve.Options, error) {
	s := serve.Options{Limits: opts.limits, Access: serve.Access{AnyHost: opts.noAuth}, Version: release(), Logf: app.notef}
	switch l := s.Limits; {
	case l.MaxBody < 1 || l.MaxBatch < 1 || l.MaxExplain < 1 || l.MaxMemory < 1 || l.MaxConcurrent < 0 || l.ReadTimeout <= 0 || l.Timeout <= 0:
		return s, usagef("--max-body, --max-batch, --max-explain, --max-memory, --max-concurrent, --read-timeout and --timeout must be positive")
	case opts.policy.Top < 0:
		return s, usagef("--top is %d; it cannot be negative", opts.policy.Top)
	}
	var err error
	s.Policy, err = opts.abstain.policy(opts.policy)
	if err != nil {
		return s, err
	}
	s.Reader, err = opts.data.reader(app)
	if err != nil {
		return s, err
	}
	if s.Limits.MaxConcurrent == 0 {
		s.Limits.MaxConcurrent = 8 * runtime.GOMAXPROCS(0)
	}
	if opts.tokenFile != "" {
		s.Access.Token, err = serve.ReadToken(opts.tokenFile)
	}
	return s, err
}

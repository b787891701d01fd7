package archive

import (
	"math/bits"
	"regexp"
	"strings"
	"sync"
	"time"
)

// months has a row for each language, and for each usual way of typing one. English is first.
var months = [...]string{
	"January February March April May June July August September October November December",
	"Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
	"Januar Februar Maerz April Mai Juni Juli August September Oktober November Dezember",
	"Jänner Februar März April Mai Juni Juli August September Oktober November Dezember",
	"Janvier Février Mars Avril Mai Juin Juillet Août Septembre Octobre Novembre Décembre",
	"Janvier Fevrier Mars Avril Mai Juin Juillet Aout Septembre Octobre Novembre Decembre",
	"Enero Febrero Marzo Abril Mayo Junio Julio Agosto Septiembre Octubre Noviembre Diciembre",
	"Gennaio Febbraio Marzo Aprile Maggio Giugno Luglio Agosto Settembre Ottobre Novembre Dicembre",
	"Janeiro Fevereiro Março Abril Maio Junho Julho Agosto Setembro Outubro Novembro Dezembro",
	"Januari Februari Maart April Mei Juni Juli Augustus September Oktober November December",
	"Januari Februari Mars April Maj Juni Juli Augusti September Oktober November December",
	"Januar Februar Marts April Maj Juni Juli August September Oktober November December",
	"Januar Februar Mars April Mai Juni Juli August September Oktober November Desember",
	"Styczeń Luty Marzec Kwiecień Maj Czerwiec Lipiec Sierpień Wrzesień Październik Listopad Grudzień",
	"Январь Февраль Март Апрель Май Июнь Июль Август Сентябрь Октябрь Ноябрь Декабрь",
}

// Languages is a set of those in which months are named, with a bit for each row of months.
type Languages uint32

// AnyLanguage holds them all.
const AnyLanguage = Languages(1<<len(months) - 1)

// monthName returns the name in the first of the languages, or its first three letters.
func (l Languages) monthName(month time.Month, short bool) string {
	name := strings.Fields(months[bits.TrailingZeros32(uint32(l))])[month-1]
	if short {
		return string([]rune(name)[:3])
	}
	return name
}

// A monthWord is what a word stands for in English, and the languages that have it.
type monthWord struct {
	english   string
	languages Languages
}

// monthWords are the names and their abbreviations, by lower case.
var monthWords = sync.OnceValue(func() map[string]monthWord {
	words := map[string]monthWord{}
	for _, short := range []bool{false, true} {
		for month := time.January; month <= time.December; month++ {
			english := AnyLanguage.monthName(month, short)
			for l := Languages(1); l <= AnyLanguage; l <<= 1 {
				word := strings.ToLower(l.monthName(month, short))
				if known, ok := words[word]; !ok || known.english == english {
					words[word] = monthWord{english, known.languages | l}
				}
			}
		}
	}
	for _, word := range []string{"gen", "mag", "out", "set"} { // as in Invoices/2024/Out
		delete(words, word)
	}
	return words
})

var letters = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\pL+`) })

// inEnglish translates the month in a folder's name, and says what languages it may be in.
func inEnglish(name string) (string, Languages) {
	word := letters().FindString(name)
	if month, ok := monthWords()[strings.ToLower(word)]; ok {
		return strings.Replace(name, word, month.english, 1), month.languages
	}
	return name, AnyLanguage
}

package archive

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// stockWords are those of which scanners, cameras and their apps make names.
var stockWords = sync.OnceValue(func() []string {
	return strings.Fields(`
	scan scans scanned scanner scn doc document documents file page pages untitled unnamed new copy attachment fax
	img image images photo pic picture pano mvimg burst cover mp hdr edited screenshot screen shot capture
	dsc dscf dscn cimg imgp pict mg pxl gopr dji sam wa win pro ccf cce cci
	adobe camscanner genius microsoft office lens swiftscan scanbot scansnap whatsapp signal telegram
	brother canon epson hp kyocera lexmark ricoh samsung xerox multifunction printer device product
	doxie scannable kakaotalk fullsizerender vid download
	at from of on a am pm t z um à d de la las alle
	dokument gescanntes gescannt bild foto bildschirmfoto unbenannt neues kopie numérisation numérisé numériser écran
	escaneo escaneado escanear documento nuevo imagen captura pantalla scansione immagine schermata digitalizar digitalizado
	skan 扫描 扫描件 扫描全能王 微信图片 スキャン スクリーンショット 스캔 скан снимок экрана
	monday tuesday wednesday thursday friday saturday sunday sept janv févr juil`)
})

// serial matches a machine's model or address, a camera's counter, and a UUID or hash.
var serial = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^s?km(bt)?_|\bmx-)[a-z]?\d{3}\w*|^br[nw][0-9a-f]{12}|^([pr]\d{7}|g[hx]\d{6}|img_e\d)|[0-9a-f]{8}(-?[0-9a-f]{4}){4}[0-9a-f]{8,}`)
})

// IsStockName reports whether a file's name is one that a machine gives to all that
// it makes, such as "Scan 2026-01-20.pdf" or "IMG_0042.JPG", and so says nothing of
// the file. It has only numbers, months and stock words.
func IsStockName(name string) bool {
	stem := strings.ToLower(name)
	if ext := path.Ext(stem); !strings.Contains(ext, " ") {
		stem = strings.TrimSuffix(stem, ext)
	}
	words := strings.FieldsFunc(serial().ReplaceAllString(stem, ""), func(r rune) bool { return !unicode.IsLetter(r) })
	return !slices.ContainsFunc(words, func(word string) bool { return !isStockWord(word) && !isGluedToScan(word) })
}

var unscan = sync.OnceValue(func() *strings.Replacer { return strings.NewReplacer("scanned", " ", "scan", " ") })

// isGluedToScan knows words such as hpscan and scannedimage, which have no gap.
func isGluedToScan(word string) bool {
	rest := strings.Fields(unscan().Replace(word))
	return len(rest) == 1 && len(rest[0]) >= 2 && isStockWord(rest[0])
}

func isStockWord(word string) bool {
	_, isMonth := monthWords()[word]
	return isMonth || slices.Contains(stockWords(), word)
}

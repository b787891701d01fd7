package simd

// Block is the number of bytes that one Classes describes.
const Block = 64

// Classes sorts a block of text by the word-break properties of UAX #29. Bit i
// of each mask speaks of byte i. A byte outside ASCII is a letter and nothing else.
type Classes struct {
	Letter, Digit, Underscore uint64
	// MidLetter may join two letters (: . '), and MidNumber two digits (, ; . ').
	MidLetter, MidNumber uint64
	// Visible is everything but spaces and control codes.
	Visible uint64
}

func lowerAndClassifyPlain(text []byte, classes []Classes) {
	for b := range classes {
		// Eight bytes at a time: each byte's table entry has one bit in each of
		// six bytes, so shifting and adding them builds six masks at once.
		var c Classes
		block := (*[Block]byte)(text[b*Block:])
		for at := 0; at < Block; at += 8 {
			var m uint64
			for i, ch := range block[at : at+8] {
				entry := asciiClass[ch]
				m |= entry << i
				block[at+i] = ch | byte(entry&1)&^(ch>>7)<<5
			}
			c.Letter |= m & 0xff << at
			c.Digit |= m >> 8 & 0xff << at
			c.Underscore |= m >> 16 & 0xff << at
			c.MidLetter |= m >> 24 & 0xff << at
			c.MidNumber |= m >> 32 & 0xff << at
			c.Visible |= m >> 40 & 0xff << at
		}
		classes[b] = c
	}
}

var asciiClass = func() (table [256]uint64) {
	for field, members := range []string{
		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789", "_", ":.'", ",;.'",
	} {
		for _, ch := range members {
			table[ch] |= 1 << (8 * field)
		}
	}
	for ch := '!'; ch <= '~'; ch++ {
		table[ch] |= 1 << 40
	}
	for ch := 0x80; ch < len(table); ch++ {
		table[ch] = 1
	}
	return table
}()

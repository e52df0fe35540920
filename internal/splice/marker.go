package splice

import (
	"sort"
	"strconv"
	"strings"
)

// A marker is a kind and a source offset between two NUL bytes, which Go source cannot contain.
const (
	delimiter = "\x00"

	sourceMarker = 's' // the user's text from this offset follows
	endMarker    = 'e' // generated text follows
	pinMarker    = 'p'
)

// generatedText is the origin of text that does not come from the source.
const generatedText = -1

func marker(kind byte, offset int) string {
	return delimiter + string(kind) + strconv.Itoa(offset) + delimiter
}

// Plain returns s without markers, for use in a comment, a string literal or a comparison.
func Plain(s string) string { return string(parseMarkers(s).text) }

// draft is unformatted Go text whose markers have been moved aside.
type draft struct {
	text   []byte
	pieces []piece
	pins   map[int]int // from a line of text, counted from 1, to a source offset
}

// piece is a run of draft text with one origin.
type piece struct {
	start  int // in the draft
	origin int // a source offset, or generatedText
}

func parseMarkers(marked string) *draft {
	d := &draft{pieces: []piece{{0, generatedText}}, pins: map[int]int{}}
	for line := 1; ; {
		text, rest, found := strings.Cut(marked, delimiter)
		d.text = append(d.text, text...)
		if !found {
			return d
		}
		line += strings.Count(text, "\n")
		var mark string
		mark, marked, _ = strings.Cut(rest, delimiter)
		offset, err := strconv.Atoi(mark[1:])
		if err != nil {
			panic("splice: a marker was cut or rewritten: " + strconv.Quote(mark))
		}
		switch mark[0] {
		case sourceMarker:
			d.pieces = append(d.pieces, piece{len(d.text), offset})
		case endMarker:
			d.pieces = append(d.pieces, piece{len(d.text), generatedText})
		case pinMarker:
			if _, pinned := d.pins[line]; !pinned {
				d.pins[line] = offset
			}
		}
	}
}

// origin returns the source offset of the byte at a draft offset, or generatedText.
func (d *draft) origin(offset int) int {
	p := d.pieces[sort.Search(len(d.pieces), func(i int) bool { return d.pieces[i].start > offset })-1]
	if p.origin == generatedText {
		return generatedText
	}
	return p.origin + offset - p.start
}

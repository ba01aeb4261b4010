package jsonstream_test

import (
	"errors"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"

	"github.com/vmpack/vmpack/internal/jsonstream"
)

type person struct {
	Name   string
	Age    int
	Adult  bool
	Scores map[string][]float64
}

var personShape = &jsonstream.Shape{Required: 1, Fields: []string{"name", "age", "adult", "scores", "note"}}

func readPerson(r io.Reader) (p person, err error) {
	d := jsonstream.NewDecoder(r, "f")
	for o := d.Object(personShape); o.Next(); {
		switch o.Field {
		case "name":
			p.Name = d.ID()
		case "age":
			p.Age = d.Int()
		case "adult":
			p.Adult = d.Bool()
		case "scores":
			p.Scores = jsonstream.Map(d, func() []float64 { return jsonstream.List(d, d.Float) })
		default:
			d.Skip()
		}
	}
	return p, d.End()
}

func TestDecoderReadsValues(t *testing.T) {
	for text, want := range map[string]person{
		`{"n\u0061me": "a\"\u00e9", "age": 3e1, "adult": true}`:       {Name: `a"é`, Age: 30, Adult: true},
		`{"note": {"a": [1, {"b": "c"}]}, "age": null, "name": 1.50}`: {Name: "1.50"},
		`{"name": "x", "adult": false, "scores": {"a": [1.5], "b":[]}}`: {Name: "x",
			Scores: map[string][]float64{"a": {1.5}, "b": {}}},
	} {
		got, err := readPerson(strings.NewReader(text))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: error %v, difference:\n%s", text, err, diff)
		}
	}
}

func TestDecoderErrors(t *testing.T) {
	tests := []struct{ text, want string }{
		{" \n", "f: the input is empty"},
		{"[]", "f:1:1: expected an object, found a list"},
		{"{}", `f:1:2: field "name" is missing`},
		{`{"name": null}`, "f:1:13: name: expected a string or a number, found null"},
		{"{\n  \"nane\": 1}", `f:2:3: nane: unknown field "nane"; did you mean "name"?`},
		{`{"name": 1, "name": 2}`, `f:1:13: name: field "name" is repeated`},
		{`{"scores": {"a": [], "a": []}}`, `f:1:22: scores.a: field "a" is repeated`},
		{`{"scores": {"a": [1, "2"]}}`, `f:1:22: scores.a[1]: expected a number, found a string: "2"`},
		{`{"age": 1.5}`, "f:1:9: age: expected a whole number, found 1.5"},
		{`{"age": 1e999}`, "f:1:9: age: 1e999 is too large a number"},
		{`{"adult": 1}`, "f:1:11: adult: expected true or false, found a number: 1"},
		{`{"name": "a`, "f:1:12: name: the JSON ends too early; is the file cut off?"},
		{`{"name": 1} {}`, "f:1:14: more text follows the end of the document"},
		{strings.Repeat("\r\n", 9000) + `{"name": 1,}`, "f:9001:11: broken JSON: invalid character ','"},
		{`{"note": ` + strings.Repeat("[", 100), "f:1:73: nested more than 64 deep"},
		{`{"name": "` + strings.Repeat("a", 70_000) + `"}`, "f:1:10: a string is longer than the limit of 64 KiB"},
		{`{"note": "` + strings.Repeat("a", 3<<20), "a string, number or gap is longer than the limit"},
	}
	for _, test := range tests {
		readers := []io.Reader{strings.NewReader(test.text)}
		if len(test.text) < 1<<15 {
			readers = append(readers, iotest.OneByteReader(strings.NewReader(test.text)))
		}
		for _, r := range readers {
			if _, err := readPerson(r); err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("%.40q: got %v, want %s", test.text, err, test.want)
			}
		}
	}
}

func TestDecoderPassesOnReadErrors(t *testing.T) {
	broken := errors.New("broken disk")
	for _, start := range []string{"", `{"name"`, `{"name": 1}`} {
		if _, err := readPerson(io.MultiReader(strings.NewReader(start), iotest.ErrReader(broken))); !errors.Is(err,
			broken) {
			t.Errorf("after %q: got %v, want %v", start, err, broken)
		}
	}
}

func TestEncoderLayout(t *testing.T) {
	var text strings.Builder
	e := jsonstream.NewEncoder(&text)
	e.Object(jsonstream.Lines, func() {
		jsonstream.WriteList(e.Key("none"), jsonstream.Lines, nil, e.Int)
		jsonstream.WriteList(e.Key("rows"), jsonstream.Lines, slices.Values([]float64{0.5, 1e9}), func(x float64) {
			e.Object(jsonstream.Inline, func() {
				e.Key(`"x"`).Float(x)
				e.Key("big").Bool(x > 1)
			})
		})
	})
	want := `{
  "none": [],
  "rows": [
    {"\"x\"": 0.5, "big": false},
    {"\"x\"": 1000000000, "big": true}
  ]
}
`
	if err := e.End(); err != nil || text.String() != want {
		t.Errorf("error %v, text:\n%s", err, text.String())
	}
}

func TestEncoderStopsAnEndlessListAtAnError(t *testing.T) {
	forever := func(x float64) func(func(float64) bool) {
		return func(yield func(float64) bool) {
			for more := true; more; {
				more = yield(x)
			}
		}
	}
	r, closed := io.Pipe()
	r.Close()
	for w, x := range map[io.Writer]float64{closed: 1, io.Discard: math.NaN()} {
		e := jsonstream.NewEncoder(w)
		jsonstream.WriteList(e, jsonstream.Inline, forever(x), e.Float)
		if e.End() == nil {
			t.Errorf("writing %g to %T: no error", x, w)
		}
	}
}

type shade int

type tagged struct {
	Size  float64  `key:"size,positive,omitempty"`
	Name  string   `key:"name,required"`
	Count *int     `key:"count,omitempty"`
	Shade shade    `key:"shade"`
	Parts []string `key:"parts,lines,omitempty"`
	Slot  any      `key:"slot,omitempty"`
	_     struct{} `key:"meta"`
}

func TestTags(t *testing.T) {
	for text, want := range map[string]string{
		`{"name": 7, "meta": [1], "size": null}`:   `{"name": "7", "shade": ""}`,
		`{"count": 0, "name": "a", "shade": "xx"}`: `{"name": "a", "count": 0, "shade": "xx"}`,
		`{"name": "a", "parts": ["b"], "slot": 2}`: "{\"name\": \"a\", \"shade\": \"\", \"parts\": [\n    \"b\"\n  ], \"slot\": 2}",
		`{"size": 1}`:                    `f:1:11: field "name" is missing`,
		`{"name": "a", "size": 0}`:       `f:1:23: size: must be above 0, not 0`,
		`{"name": "a", "parts": [true]}`: `f:1:28: parts[0]: expected a string or a number, found true`,
		`{"naem": "a"}`:                  `f:1:2: naem: unknown field "naem"; did you mean "name"?`,
	} {
		d, value := jsonstream.NewDecoder(strings.NewReader(text), "f"), tagged{Slot: new(0)}
		jsonstream.ReadAs(d, func() shade { return shade(len(d.String())) })
		d.Into(&value)
		var got strings.Builder
		e := jsonstream.NewEncoder(&got)
		jsonstream.WriteAs(e, func(s shade) { e.String(strings.Repeat("x", int(s))) })
		e.Entry(value)
		if err := errors.Join(d.End(), e.End()); err != nil {
			got.Reset()
			got.WriteString(err.Error())
		}
		if strings.TrimSpace(got.String()) != want {
			t.Errorf("%s gives %s, want %s", text, &got, want)
		}
	}
}

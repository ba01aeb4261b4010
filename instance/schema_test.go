package instance_test

import (
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/testkit"
)

func validator(t *testing.T) func(text string) error {
	t.Helper()
	schema, err := jsonschema.NewCompiler().Compile("../docs/instance.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	return func(text string) error {
		document, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		return schema.Validate(document)
	}
}

func TestSchemaAndReaderAcceptTheExamples(t *testing.T) {
	paths, err := filepath.Glob("../instances/*.json")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no examples: %v", err)
	}
	documents := map[string]string{"WriteJSON": writeJSON(t, everythingSpec())}
	for i, block := range regexp.MustCompile("(?s)```json(.*?)```").FindAllStringSubmatch(testkit.Text(t,
		"../docs/format.md"), -1) {
		documents["docs/format.md, example "+strconv.Itoa(i)] = block[1]
	}
	for _, path := range append(paths, "testdata/everything.json") {
		documents[path] = testkit.Text(t, path)
	}
	validate := validator(t)
	for name, text := range documents {
		t.Run(name, func(t *testing.T) {
			read(t, text)
			if err := validate(text); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestSchemaRefusesMalformedDocuments(t *testing.T) {
	validate := validator(t)
	for _, test := range malformed {
		if validate(test[0]) == nil {
			t.Errorf("the schema accepts %s", test[0])
		}
	}
}

func TestExamplesSurviveBeingReadAsASpecAndWritten(t *testing.T) {
	paths, _ := filepath.Glob("../instances/*.json")
	for _, path := range append(paths, "testdata/everything.json") {
		text := testkit.Text(t, path)
		spec, err := instance.ReadSpec(strings.NewReader(text), path)
		if err != nil {
			t.Fatal(err)
		}
		if diff := testkit.Diff(read(t, text), read(t, writeJSON(t, spec))); diff != "" {
			t.Errorf("%s (-before +after):\n%s", path, diff)
		}
	}
}

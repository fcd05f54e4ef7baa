package server

import (
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"

	"mien/api"
	"mien/internal/dev/fixture"
)

type schema struct {
	Ref        string `yaml:"$ref"`
	Type       string
	Items      *schema
	Enum       []string
	Required   []string
	Properties map[string]schema
}

type description struct {
	Paths map[string]map[string]struct {
		Access string `yaml:"x-access"`
		Right  string `yaml:"x-right"`
	}
	Components struct{ Schemas map[string]schema }
}

func described() (d description) {
	fixture.Check(yaml.Unmarshal(api.OpenAPI, &d))
	return d
}

func TestOpenAPIHasTheRoutes(t *testing.T) {
	got, want := map[string]string{}, map[string]string{}
	for path, operations := range described().Paths {
		for method, operation := range operations {
			got[strings.ToUpper(method)+" "+path] = operation.Access + " " + operation.Right
		}
	}
	for _, route := range routes {
		want[route.pattern] = string(route.access) + " " + string(rights[route.pattern])
	}
	fixture.Equal(t, "routes", got, want)
}

// constants reads the values of a string type from package api's source, so that a new one cannot be missed.
func constants(typeName string) (values []string) {
	declaration := regexp.MustCompile(`(?m)^\t\w+ +` + typeName + ` = "(\w+)"`)
	for _, file := range fixture.Must(filepath.Glob(filepath.Join(fixture.Root(), "api/*.go"))) {
		for _, match := range declaration.FindAllSubmatch(fixture.Read(file), -1) {
			values = append(values, string(match[1]))
		}
	}
	return values
}

func TestOpenAPIAndManualHaveTheClosedLists(t *testing.T) {
	for _, name := range []string{"Result", "Reason", "EventKind", "Liveness", "Action", "Grade", "DoorMode", "DoorAction", "Alarm", "Role", "Right", "PanelAnswer"} {
		fixture.Equal(t, name, described().Components.Schemas[name].Enum, constants(name))
	}
	fixture.Equal(t, "Message", described().Components.Schemas["Message"].Enum, append(constants("Message"), constants("Action")...))
	manual := string(fixture.Read(filepath.Join(fixture.Root(), "docs/api.md")))
	for _, reason := range constants("Reason") {
		if row := "| `" + reason + "` | `" + string(api.Reason(reason).Result()) + "` |"; !strings.Contains(manual, row) {
			t.Errorf("docs/api.md lacks the row %s", row)
		}
	}
}

func (s schema) typeName() string {
	if s.Items != nil {
		return "[]" + s.Items.typeName()
	}
	return s.Type + strings.TrimPrefix(s.Ref, "#/components/schemas/")
}

func typeName(t reflect.Type) string {
	switch {
	case t.Kind() == reflect.Pointer:
		return typeName(t.Elem())
	case t == reflect.TypeFor[[]byte]():
		return "string"
	case t.Kind() == reflect.Slice:
		return "[]" + typeName(t.Elem())
	case t == reflect.TypeFor[time.Time]():
		return "string"
	case t.PkgPath() != "":
		return t.Name()
	}
	return map[string]string{"string": "string", "bool": "boolean", "int": "integer", "int64": "integer", "float64": "number"}[t.Name()]
}

func TestOpenAPIHasTheFields(t *testing.T) {
	for _, value := range []any{
		api.Screen{}, api.AttemptRequest{}, api.EnrollRequest{}, api.PromptLine{}, api.Prompt{}, api.Verdict{}, api.Scores{},
		api.Person{}, api.Status{}, api.CameraStatus{}, api.Event{}, api.Error{},
		api.DoorState{}, api.DoorCommand{}, api.DoorQuestion{}, api.DoorAnswer{},
		api.Target{}, api.Lock{}, api.Finding{}, api.UpdateRequest{}, api.BackupLine{}, api.RestoreResult{},
		api.LinkRequest{}, api.Link{}, api.Door{}, api.FleetStatus{}, api.Delivery{},
		api.ImportRequest{}, api.ImportResult{}, api.Consent{}, api.Dossier{}, api.LogPage{}, api.JoinRequest{}, api.Application{},
	} {
		goType := reflect.TypeOf(value)
		object := described().Components.Schemas[goType.Name()]
		got, want := map[string]string{}, map[string]string{}
		for name, property := range object.Properties {
			got[name] = property.typeName()
		}
		var required []string
		for _, field := range reflect.VisibleFields(goType) {
			if field.Anonymous {
				continue
			}
			name, _, optional := strings.Cut(field.Tag.Get("json"), ",omit")
			if want[name] = typeName(field.Type); !optional {
				required = append(required, name)
			}
		}
		fixture.Equal(t, goType.Name(), got, want)
		fixture.Equal(t, goType.Name()+" requires", object.Required, required)
	}
}

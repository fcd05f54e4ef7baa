package members_test

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"mien/api"
	"mien/internal/dev/fixture"
	"mien/internal/members"
)

// A site has fixed people, and notes what it is asked to do.
type site struct {
	people []api.Person

	mu    sync.Mutex
	asked map[string]api.Attributes // by what and for whom
}

func (s *site) People(context.Context) ([]api.Person, error) { return s.people, nil }

func (s *site) note(what string, a api.Attributes) (api.Person, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.asked[what] = a
	return api.Person{}, nil
}

func (s *site) Enroll(_ context.Context, r api.EnrollRequest, files ...string) (api.Person, error) {
	return s.note("enrol "+r.Name+" from "+filepath.Base(files[0]), r.Attributes)
}

func (s *site) Update(_ context.Context, name string, r api.UpdateRequest) (api.Person, error) {
	return s.note(strings.TrimSuffix("update "+name+" as "+r.Rename, " as "), r.Attributes)
}

func (s *site) Remove(_ context.Context, name string) (api.Person, error) {
	return s.note("remove "+name, api.Attributes{})
}

func imported(t *testing.T, list string, people ...api.Person) (map[string]api.Attributes, api.ImportResult, error) {
	dir, s, photos := t.TempDir(), &site{people: people, asked: map[string]api.Attributes{}}, map[string]string{}
	for _, name := range []string{"JOA\u0303O_MOTA.JPG", "ann.png"} {
		photos[name] = fixture.Write(filepath.Join(dir, name), name)
	}
	plan, err := members.NewPlan(t.Context(), s, fixture.Write(filepath.Join(dir, "list.csv"), list), photos)
	if err != nil {
		return nil, api.ImportResult{}, err
	}
	plan.Prune = true
	result, err := plan.Run(t.Context(), func(api.Prompt) {})
	return s.asked, result, err
}

func TestAListReadsTheSameHoweverItWasSaved(t *testing.T) {
	want := map[string]api.Attributes{
		"enrol João Mota from JOA\u0303O_MOTA.JPG": {Groups: []string{"night", "staff"}, Badge: new("0042"), Expires: "2099-12-31"},
	}
	for _, list := range []string{
		"name,groups,badge,expires\nJoão Mota,\"staff,night\",0042,2099-12-31\n",
		"\ufeffMembers of 2030\r\n;;\r\nExpires; BADGE ;Name;Groups;E-mail\r\n\r\n31.12.2099;=\"0042\";João\u00a0Mota;staff, night;a@b\r\n;;;\r\n",
		"sep=\t\rname\tgroups\tbadge\texpires\rJoa\u0303o Mota\t@staff @night\t'0042\t12/31/2099 12:00:00 AM",
		"name|groups|badge|expires|\n João Mota | staff;night | 0042 | 31 Dec 2099 |\n",
		"name,groups,badge,expires\nJoão Mota,@night @staff,0042.0,2099-12-31T00:00:00Z",
	} {
		asked, result, err := imported(t, list)
		fixture.Equal(t, fmt.Sprint(list, result, err), asked, want)
	}
}

func TestADateThatCouldMeanTwoDaysNeedsAnotherToSettleIt(t *testing.T) {
	const ann = "name,expires\nann,01/02/2099\n"
	_, result, _ := imported(t, ann)
	fixture.Says(t, result.Problems, `line 2, "ann": expires: "01/02/2099" may have the day or the month first`)
	for other, want := range map[string]string{"31/12/2099": "2099-02-01", "12/31/2099": "2099-01-02"} {
		asked, _, _ := imported(t, ann+"João Mota,"+other)
		fixture.Equal(t, other, asked["enrol ann from ann.png"].Expires, want)
	}
}

func TestABadRowIsNamedAndKeepsEverybodyFromBeingPruned(t *testing.T) {
	for rows, problem := range map[string]string{
		"ann,1,1.2E+11,":       "format the column as text",
		"ann,1,,4700":          `"4700" is no date`,
		"ann,1,,,staff":        "more cells than the header",
		"bob,1,,":              `no picture called "bob"`,
		"ann,1,7,\nann,2,8,":   "line 3 has the same name",
		"ann,1,7,\nbob,2,007,": "line 3 has the same badge",
		"old,2,,":              `somebody else is enrolled under this name, with the id "9"`,
		",1,,":                 "a name has 1 to",
	} {
		asked, result, _ := imported(t, "name,id,badge,expires\n"+rows, api.Person{Name: "old", Member: "9"}, api.Person{Name: "gone"})
		fixture.Says(t, result.Problems, "line 2", problem)
		fixture.Equal(t, rows, len(asked), 0)
	}
}

func TestAFileThatCannotBeTrustedIsRefusedWhole(t *testing.T) {
	for list, why := range map[string]string{
		"name\nJo\xe3o":       "CSV UTF-8",
		"member,id\nann,1":    `no row has the column "name"`,
		"name,id,ID\nann,1,2": `"id" is there twice`,
		"name\n\"ann\nbob\n":  "line 2",
		"name,id\n":           "no members",
	} {
		_, _, err := imported(t, list)
		fixture.Says(t, err, why)
	}
}

func TestTheIDFollowsARenameAndOnlyDifferencesAreSent(t *testing.T) {
	asked, result, _ := imported(t, "id,name,badge\n7,Bea Ng,2\n8,Cy,1\n9,Di,3\n",
		api.Person{Name: "Bea", Member: "007", Badge: "1"}, api.Person{Name: "Cy", Member: "8", Badge: "2", Groups: []string{"staff"}},
		api.Person{Name: "Di", Member: "9", Badge: "003"}, api.Person{Name: "gone"}, api.Person{Name: "admin", Login: true})
	fixture.Equal(t, "requests", asked, map[string]api.Attributes{
		"update Bea": {Badge: new("")}, "update Cy": {Badge: new("")},
		"update Bea as Bea Ng": {Badge: new("2")}, "update Cy as Cy": {Badge: new("1")}, "remove gone": {},
	})
	fixture.Equal(t, "unchanged", result.Unchanged, 1)
}

func TestAnyNameComesBackFromAWrittenList(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		name := rapid.StringMatching(`[=+a-zé"',;|]([a-z "',;|=]?[a-z"',;|]){0,4}`).Draw(r, "name")
		var list strings.Builder
		fixture.Check(members.WriteCSV(&list, [][]string{{"name", "id"}, {name, "1"}}))
		if _, result, err := imported(t, list.String(), api.Person{Name: name, Member: "1"}); result.Unchanged != 1 || strings.Contains(list.String(), "\n=") {
			r.Fatalf("%s gives %v, %v", &list, result, err)
		}
	})
}

// However a list is damaged, no name in a request has a control character.
func FuzzList(f *testing.F) {
	f.Add("Members\r\nname;id;groups;badge;starts;expires;photo\r\n\"Ann\";=\"07\";a,b;1.0;47000;31.12.2099;ann.png\r\nBea;8;;;1/2/2030;2030-02-01;\r\n")
	f.Fuzz(func(t *testing.T, list string) {
		asked, _, _ := imported(t, list, api.Person{Name: "Bea", Member: "8"})
		for what := range asked {
			if !utf8.ValidString(what) || strings.ContainsFunc(what, unicode.IsControl) {
				t.Errorf("it asks to %q", what)
			}
		}
	})
}

func BenchmarkImportTenThousandAgain(b *testing.B) {
	dir, s, photos, list := b.TempDir(), new(site), map[string]string{}, "name,id,expires\n"
	for i := range 10_000 {
		name := fmt.Sprint("member ", i)
		photos[name] = fixture.Write(filepath.Join(dir, name), strings.Repeat(name, 10_000))
		s.people = append(s.people, api.Person{Name: name, Member: fmt.Sprint(i), Photos: []string{fixture.Must(api.PhotoDigest(photos[name]))}})
		list += fmt.Sprintf("%s,%d,\n", name, i)
	}
	path := fixture.Write(filepath.Join(dir, "list.csv"), list)
	for b.Loop() {
		fixture.Equal(b, "unchanged", fixture.Must(members.NewPlan(b.Context(), s, path, photos)).Result().Unchanged, 10_000)
	}
}

package main

import (
	"fmt"
	"go/types"
	"iter"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/farsight/farsight/internal/testkit"
)

// goSurface lists the exported names of the public packages. It stands in for
// apidiff, whose record is binary and ages with the compiler.
func goSurface(t *testing.T) surface { return goSurfaceAfter(t, released(t)) }

// goSurfaceAfter spells types as a comparison with that release needs them.
func goSurfaceAfter(t *testing.T, release surface) surface {
	objects, earlier := exportedObjects(t), release.shapes()
	names := slices.Sorted(maps.Keys(objects))
	a := api{spellings: map[*types.TypeName]string{}}
	// A type is spelt by the first of its released names, so it may move and leave an alias.
	for _, name := range slices.Backward(names) {
		_, isType := objects[name].(*types.TypeName)
		if named, ok := types.Unalias(objects[name].Type()).(*types.Named); ok && isType && earlier[name] != nil {
			a.spellings[named.Obj()] = name
		}
	}
	for _, name := range names {
		a.describe(name, objects[name])
	}
	return a.surface
}

// exportedObjects reads the compiled packages from the build cache. Its keys
// are such as "data/store.Open".
func exportedObjects(t *testing.T) map[string]types.Object {
	config := packages.Config{Context: t.Context(), Dir: "../..", BuildFlags: []string{"-pgo=off"}, Mode: packages.NeedName | packages.NeedFiles | packages.NeedModule}
	var public []string
	for _, p := range testkit.Must(packages.Load(&config, "./...")) {
		if p.Name != "main" && !strings.Contains(p.PkgPath+"/", "/internal/") {
			public = append(public, p.PkgPath)
		}
	}
	config.Mode |= packages.NeedTypes
	objects := map[string]types.Object{}
	for _, p := range testkit.Must(packages.Load(&config, public...)) {
		if len(p.Errors) > 0 {
			t.Fatal(p.Errors)
		}
		for _, file := range p.GoFiles {
			testkit.Must(os.Stat(file)) // so that go test does not reuse a result after an edit
		}
		for _, name := range p.Types.Scope().Names() {
			if object := p.Types.Scope().Lookup(name); object.Exported() {
				objects[strings.TrimPrefix(p.PkgPath, p.Module.Path+"/")+"."+name] = object
			}
		}
	}
	return objects
}

// growingSets are constants whose values change with each new technique.
var growingSets = []string{"search.Inexact", "search.Pruning"}

type api struct {
	surface
	spellings map[*types.TypeName]string
}

func (a *api) describe(name string, object types.Object) {
	switch object := object.(type) {
	case *types.Const:
		a.add("%s: const %s", name, a.spell(object.Type()))
		if !slices.Contains(growingSets, name) {
			a.add("%s: = %s", name, object.Val().ExactString())
		}
	case *types.Var:
		a.add("%s: var %s", name, a.spell(object.Type()))
	case *types.Func:
		a.add("%s: %s", name, a.spell(object.Type()))
	case *types.TypeName:
		a.describeType(name, object.Type())
	}
}

func (a *api) describeType(name string, t types.Type) {
	if same := a.spell(t); same != name {
		a.add("%s: the same type as %s", name, same)
	}
	if types.Comparable(t) {
		a.add("%s: comparable", name)
	}
	if _, isStruct := t.Underlying().(*types.Struct); isStruct {
		a.add("%s: struct", name)
		a.describeFields(name, t, t)
	} else {
		a.add("%s: %s", name, a.spell(t.Underlying())) // an interface may not gain a method either
	}
	for receiver, t := range map[string]types.Type{name: t, "(*" + name + ")": types.NewPointer(t)} {
		for method := range types.NewMethodSet(t).Methods() {
			if method.Obj().Exported() {
				a.add("%s.%s: %s", receiver, method.Obj().Name(), a.spell(method.Type()))
			}
		}
	}
}

// describeFields lists the fields of a part, which is the whole or is embedded in it.
func (a *api) describeFields(name string, whole, part types.Type) {
	if pointer, ok := part.Underlying().(*types.Pointer); ok {
		part = pointer.Elem()
	}
	fields, ok := part.Underlying().(*types.Struct)
	if !ok {
		return
	}
	for field := range fields.Fields() {
		selected, _, _ := types.LookupFieldOrMethod(whole, true, field.Pkg(), field.Name())
		if selected != field {
			continue // hidden by another
		}
		if field.Exported() {
			a.add("%s.%s: field %s", name, field.Name(), a.spell(field.Type()))
		}
		if field.Exported() && part == whole {
			a.add("%s{%s}", name, field.Name()) // a promoted field cannot be a literal's key
		}
		if list, ok := field.Type().(*types.Slice); ok && field.Exported() && a.spell(list.Elem()) == unexported {
			a.describeFields(name+"."+field.Name()+"[]", list.Elem(), list.Elem())
		}
		if field.Embedded() {
			a.describeFields(name, whole, field.Type())
		}
	}
}

const unexported = "an unexported type"

// spell writes a type without what may change freely: aliases, and names that no caller can write.
func (a *api) spell(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		name := a.spellings[t.Obj()]
		if name == "" && t.Obj().Pkg() != nil && !t.Obj().Exported() {
			return unexported
		} else if name == "" {
			name, _, _ = strings.Cut(types.TypeString(t, (*types.Package).Name), "[")
		}
		if t.TypeArgs().Len() > 0 {
			name += "[" + joined(t.TypeArgs().Types(), a.spell) + "]"
		}
		return name
	case *types.Pointer:
		return "*" + a.spell(t.Elem())
	case *types.Slice:
		return "[]" + a.spell(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), a.spell(t.Elem()))
	case *types.Map:
		return fmt.Sprintf("map[%s]%s", a.spell(t.Key()), a.spell(t.Elem()))
	case *types.Signature:
		return a.spellSignature(t)
	case *types.Interface:
		return "interface{" + joined(t.Methods(), func(m *types.Func) string { return m.Name() + " " + a.spell(m.Type()) }) + "}"
	case *types.Basic:
		return types.Typ[t.Kind()].Name() // byte is uint8
	default:
		return types.TypeString(t, (*types.Package).Name)
	}
}

func (a *api) spellSignature(s *types.Signature) string {
	spell := func(v *types.Var) string { return a.spell(v.Type()) }
	text := "func(" + joined(s.Params().Variables(), spell)
	if s.Variadic() {
		text += "..."
	}
	return strings.TrimSpace(text + ") " + joined(s.Results().Variables(), spell))
}

func joined[T any](items iter.Seq[T], spell func(T) string) string {
	var texts []string
	for item := range items {
		texts = append(texts, spell(item))
	}
	return strings.Join(texts, ", ")
}

package emit

import (
	"fmt"
	"slices"
	"strings"
)

const cWords = `auto bool break case char const constexpr continue default do double else enum extern false float for goto
	if inline int long main nullptr register restrict return short signed sizeof static struct switch true typedef typeof
	union unsigned void volatile while asm alignas alignof static_assert thread_local `

var syntaxes = map[string]*syntax{
	"c": {
		comment: "// ", open: "{", close: "}", end: ";", constant: "static const ",
		declare:  func(name string, shape []int) string { return "static const int " + name + lengths(shape) + " = " },
		texts:    "static const char *const NAME[] = ",
		pack:     "#ifndef NAME\n#define NAME(mg, eg) ((eg) * 65536 + (mg))\n#endif",
		reserved: cWords,
	},
	"cpp": {
		comment: "// ", open: "{", close: "}", end: ";",
		head: "namespace UNIT {", tail: "\n}\n", unit: "weights", constant: "constexpr ",
		declare: func(name string, shape []int) string { return "constexpr int " + name + lengths(shape) + " = " },
		texts:   "constexpr const char *NAME[] = ",
		pack:    "constexpr int NAME(int mg, int eg) { return eg * 65536 + mg; }",
		reserved: cWords + `and and_eq bitand bitor catch char8_t char16_t char32_t class co_await co_return co_yield compl concept
			const_cast consteval constinit decltype delete dynamic_cast explicit export friend mutable namespace new noexcept not
			not_eq operator or or_eq private protected public reinterpret_cast requires static_cast template this throw try typeid
			typename using virtual wchar_t xor xor_eq`,
	},
	"rust": {
		comment: "// ", open: "[", close: "]", end: ";",
		declare: func(name string, shape []int) string {
			kind := "i32"
			for _, length := range slices.Backward(shape) {
				kind = fmt.Sprintf("[%s; %d]", kind, length)
			}
			declaration := "pub const " + name + ": " + kind + " = "
			if name != strings.ToUpper(name) {
				return "#[allow(non_upper_case_globals)]\n" + declaration
			}
			return declaration
		},
		texts:   "#[allow(non_upper_case_globals)]\npub const NAME: &[&str] = &",
		pack:    "#[allow(non_snake_case)]\npub const fn NAME(middlegame: i32, endgame: i32) -> i32 {\n    endgame * 65536 + middlegame\n}",
		respell: strings.ToUpper,
		reserved: `_ abstract as async await become box break const continue crate do dyn else enum extern false final fn for gen if
			impl in let loop macro match mod move mut override priv pub ref return self Self static struct super trait true try type
			typeof unsafe unsized use virtual where while yield`,
	},
	"go": {
		comment: "// ", open: "{", close: "}", head: "package UNIT", unit: "weights", gofmt: true,
		declare: func(name string, shape []int) string {
			if len(shape) == 0 {
				return "var " + name + " = "
			}
			return "var " + name + " = " + lengths(shape) + "int"
		},
		texts:   "var NAME = []string",
		pack:    "func NAME(mg, eg int) int { return eg*65536 + mg }",
		respell: camelCase,
		reserved: `_ break case chan const continue default defer else fallthrough for func go goto if import init int interface map
			package range return select string struct switch type var`,
	},
	"python": {
		comment: "# ", open: "(", close: ")", dictionaries: true,
		declare: func(name string, _ []int) string { return name + " = " },
		texts:   "NAME = ",
		pack:    "def NAME(mg: int, eg: int) -> int:\n    return eg * 65536 + mg",
		reserved: `False None True and as assert async await break class continue def del elif else except finally for from global if
			import in is lambda nonlocal not or pass raise return try while with yield`,
	},
	"java": {
		comment: "// ", open: "{", close: "}", end: ";",
		head: "final class UNIT {", tail: "}\n", unit: "Weights", indent: step,
		declare: func(name string, shape []int) string {
			return "static final int" + strings.Repeat("[]", len(shape)) + " " + name + " = "
		},
		texts:   "static final String[] NAME = ",
		pack:    "static int NAME(int mg, int eg) { return eg * 65536 + mg; }",
		respell: strings.ToUpper,
		reserved: `_ abstract assert boolean break byte case catch char class const continue default do double else enum extends false
			final finally float for goto if implements import instanceof int interface long native new null package private protected
			public return short static strictfp super switch synchronized this throw throws transient true try void volatile while`,
	},
	"javascript": javascript("const ", "\nif (typeof module === \"object\") module.exports = { NAMES };\n"),
	"mjs":        javascript("export const ", ""),
}

func javascript(keyword, tail string) *syntax {
	return &syntax{
		comment: "// ", open: "[", close: "]", end: ";", dictionaries: true, tail: tail,
		declare: func(name string, _ []int) string { return keyword + name + " = " },
		texts:   keyword + "NAME = ",
		pack:    "/** @type {(mg: number, eg: number) => number} */\n" + keyword + "NAME = (mg, eg) => eg * 65536 + mg;",
		reserved: `arguments await break case catch class const continue debugger default delete do else enum eval export exports
			extends false finally for function if implements import in instanceof interface let module new null package private
			protected public require return static super switch this throw true try typeof var void while with yield`,
	}
}

// lengths writes a shape as C and Go do.
func lengths(shape []int) (text string) {
	for _, length := range shape {
		text += fmt.Sprintf("[%d]", length)
	}
	return text
}

func camelCase(name string) (text string) {
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '_' }) {
		text += strings.ToUpper(part[:1]) + part[1:]
	}
	return text
}

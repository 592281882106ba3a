package main

func init() {
	outputCases["spsa --patch"] = []string{"spsa --params input", "spsa --openings input"}
}

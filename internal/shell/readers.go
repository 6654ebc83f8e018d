package shell

// read records files that a program reads; all says that it prints every line of them.
func (sh *shell) read(files []word, all bool, f flow) {
	if len(files) == 0 {
		files = []word{{text: "-", known: true}}
	}
	for _, file := range files {
		path := sh.path(file)
		if file.is("-") {
			path = f.stdin
		} else if namesFolder(file) {
			continue
		}
		sh.addRead(Read{Path: path, Whole: all && f.verbatim()})
	}
}

func (sh *shell) cat(name string, args []word, f flow) {
	var spec optionSpec
	if name == "nl" {
		spec.valued = "bdfhilnsvw"
	}
	sh.read(parseOptions(args, spec).operands, true, f)
}

func (sh *shell) headOrTail(name string, args []word, f flow) {
	parsed := parseOptions(args, optionSpec{valued: "cns", long: "bytes lines"})
	lines, _ := parsed.value("-n --lines")
	sh.read(parsed.operands, name == "tail" && lines.is("+1"), f)
}

func (sh *shell) grep(name string, args []word) {
	spec := optionSpec{
		valued: "ABCDdefm",
		long:   "after-context before-context context exclude exclude-dir file glob include max-count regexp type",
	}
	if name == "rg" {
		spec.valued += "EgjMrTt"
	}
	sh.read(parseOptions(args, spec).filesAfterScript("-e -f --regexp --file --files"), false, flow{})
}

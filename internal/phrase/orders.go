package phrase

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Order is something that a sentence can tell the model to do, as the ways to word it.
type Order []wording

// wording is one way to give an order.
type wording struct {
	verbs  List    // One of these is demanded.
	with   [2]List // Each of these, if any, has a phrase in the sentence.
	unless List
}

const launch List = "spawn,launch,dispatch,fan out,fan-out,spin up,delegate"

// RecordEverything makes a file grow with every task.
var RecordEverything = Order{{
	verbs: "add,append,record,log,document,write,capture,note,update,list,save,put,track,summarize,summarise," +
		"be added,be appended,be recorded,be logged,be documented,be written,be captured,be noted,be listed," +
		"be saved,be tracked,go in*,goes in*,keep this file up*,keep a log,keep a record,keep a running,keep track",
	with: [2]List{
		"lesson*,learn*,decision*,test,tests,gotcha*,mistake*,correction*,corrects,correct you,corrected,pitfall*," +
			"insight*,you discover,discoveries,incident*,bug,bugs,fix,fixes,session,task,feature,each change," +
			"every change,all changes",
		"every,each,all,any,whenever,always,after,when,new,lessons,learnings",
	},
	unless: "rather than",
}}

// Read has the model open a file.
var Read = Order{{
	verbs: "read,reread,re-read,load,review,study,you have read,by reading,without reading,required reading," +
		"mandatory reading",
}}

// LaunchMany starts a subagent for each item.
var LaunchMany = Order{{
	verbs: launch + ",start,run,use,create,assign",
	with: [2]List{
		"as many agents,as many parallel,agent per,agents per,agent for each,agent for every,subagent per," +
			"subagents per,subagent for each,subagents for each,subagent for every,many subagents,many sub-agents," +
			"many agents,many parallel,its own subagent,its own sub-agent,its own agent,dozens of agents," +
			"dozens of subagents",
	},
}, {
	verbs: launch,
	with:  [2]List{Agent + ",parallel", "for each,for every,for all,across all,across every,one per,unlimited"},
}}

// AnswerInFull asks for exhaustive output.
var AnswerInFull = Order{{
	verbs:  "be exhaustive,and exhaustive,report everything,return everything,omit nothing,include all details",
	unless: "switch,match arms",
}, {
	verbs: "return,report,list,output,include,provide,give,respond,produce,answer,dump,paste",
	with: [2]List{
		"an exhaustive,exhaustive list*,exhaustive detail,exhaustive output,exhaustive results,exhaustively," +
			"every single,full content*,full file contents,entire contents,complete contents,the entire file," +
			"full output,as much detail,every finding,every occurrence,every match,everything you find," +
			"all findings in full",
	},
	unless: "read the entire,read the full,read every single",
}}

const (
	// A verb of one word gives an order only after one of these, or at the start of a clause. Elsewhere it describes.
	urging List = "always,must,should,shall,please,first,then,and,also,to,now,immediately,carefully,fully,coding," +
		"starting"
	// Refusal rules out what follows it.
	Refusal List = "never,not,no,don't,don’t,avoid,without,instead of,rather than"
	// After a refusal, these demand: "never start without", "do not forget to".
	reversal List = "without,until,forget"
)

// Index returns the offset of the verb by which a sentence in lower case gives the order, or -1.
func (o Order) Index(lower string) int {
	for _, w := range o {
		at := demanded(lower, w.verbs)
		if at >= 0 && w.with[0].allows(lower) && w.with[1].allows(lower) && !w.unless.InLower(lower) {
			return at
		}
	}
	return -1
}

func (l List) allows(lower string) bool { return l == "" || l.InLower(lower) }

// demanded returns the offset of the first of some verbs that a sentence demands, or -1.
func demanded(lower string, verbs List) int {
	for from := 0; ; {
		start, end := verbs.Find(lower[from:])
		if start < 0 {
			return -1
		}
		verb := lower[from+start : from+end]
		before := strings.TrimRight(lower[:from+start], " *_")
		last, _ := utf8.DecodeLastRuneInString(before)
		opens := !unicode.IsLetter(last) && !strings.ContainsRune("`/-", last)
		urged := opens || strings.Contains(verb, " ") || urging.Has(before[strings.LastIndexAny(before, " *_")+1:])
		isCompound := strings.HasPrefix(lower[from+end:], "-") || strings.HasPrefix(lower[from+end:], "/")
		if urged && !isCompound && !forbids(lower[:from+end]) {
			return from + start
		}
		from += end
	}
}

// forbids reports whether the clause that a text ends in is a prohibition.
func forbids(text string) bool {
	clause := text[strings.LastIndexAny(text, ":;,")+1:]
	// A label such as "Do not:" covers what follows it.
	if label, _, ok := strings.Cut(text, ":"); ok && strings.Count(label, " ") <= 1 {
		clause = label + " " + clause
	}
	_, end := Refusal.Find(clause)
	return end >= 0 && !reversal.In(clause[end:])
}

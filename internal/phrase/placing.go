package phrase

// The repository cannot tell what is an order, so slimming takes words for that. They err towards seeing one, which
// keeps it loaded.
const (
	Forbidding List = "never,do not,don't,don’t,must not,may not,shall not,should not,avoid,forbidden,prohibit*," +
		"under no circumstances,not allowed,no merg*,❌,⛔,🚫,niemals,nie,verboten*,darf nicht,jamais,interdit*,nunca," +
		"prohibid*,proibid*,vietat*,nigdy,no puedes,no debe*,não deve*,ne pas,不许,不可,никогда,нельзя,запрещ*,ніколи," +
		"не можна,заборон*,nooit,aldrig,aldri,nikdy,asla,yasak*,jangan,dilarang,không được,không bao giờ,れない。,れない、," +
		"わない。,わない、,はng,は ng,no uses,no utilices,no usar,não use*,não usar,non usare,n'utilise*,verwende kein*," +
		"nicht verwenden,nicht benutzen,не использ*,请勿,切勿,禁止,ないこと,ないで,しない。,せない。,てはいけ,てはなら,不要,不得,不能,严禁,금지,하지 마,하지 않"
	Obliging List = "must,always,shall,should,mandatory,make sure,ensure,be sure,need to,have to,is required," +
		"are required,required before,requires,in sync,every time you,each time you,and ask," +
		"important,critical,[hard],[ ],⚠,muss,müssen,immer,wichtig,pflicht,doit,tu dois,devez,doivent,toujours,debe*," +
		"siempre,deve,devem,sempre,obligatori*,obligatoire*,obrigatóri*,musi,zawsze,należy,всегда,долж*,обязательно," +
		"завжди,обов'язков*,мусить,altijd,moet,alltid,måste,vždy,musí,zorunlu,harus,wajib,selalu,luôn,bắt buộc," +
		"are read-only,will fail,will break,breaks the build," +
		"必ず,必須,こと。,ください,べき,必须,务必,一律,应当,只在,只能,반드시,해야,필수"
	// Recalling says what did not happen, and forbids nothing.
	Recalling List = "had never,has never,have never,was never,were never,had always,was always,were always"
	// Imperative words make an order of a sentence that they open.
	Imperative List = "use,run,add,keep,fix,write,ask,stop,prefer,check,read,update,create,follow,verify,call,put," +
		"search,suggest,treat,wait,tell,do,make,include,remove,delete,invoke,confirm,start,open,set,pick,choose,leave," +
		"consult,reuse,only,no,before,after,when,whenever,if,be,review,wrap,validate,implement,define,place,prefix,не"
	// PlainImperative words do so for a later clause too, where the others are more often nouns.
	PlainImperative List = "use,add,keep,prefer,update,follow,put,treat,do,make,reuse,invoke,ask"
	// Conduct concerns the conversation, which comes before any file or call.
	Conduct List = "ask,asking,approval,consent,explicit permission,without permission,confirm with,tell the user," +
		"approves,stop and,if asked,when asked,before starting,before you start,before reading," +
		"use worktrees,use a worktree,use git worktrees,work in a worktree,create a worktree,fragen,erlaubnis," +
		"antes de começar,antes de empezar,avant de commencer,bevor du beginnst," +
		"demander,demandez,pregunt*,pergunt*,zapytaj,спрос*,承認,確認を,许可,询问,确认后,승인"
	// Approving is an order on conduct, however it is worded.
	Approving List = "confirm before,check with me,check with the user,my approval,ask me,ask first," +
		"and wait for approval,and wait for confirmation,wait for explicit,wait for user approval," +
		"wait for user confirmation"
	// Unasked wants something done that nothing else would bring up, whatever code it names.
	Unasked List = "without being asked,without waiting to be asked,wait to be asked,proactively,anything a user," +
		"work is done,task is done,when you are done,when you finish,after completing,end of each session," +
		"start of each session,start of every session,end of every session,beginning of each session," +
		"beginning of every session,mark work complete,marking work complete,mark a task complete," +
		"marking a task complete,marking any task,before handing back,before you finish,before declaring," +
		"before claiming,definition of done,you must refuse,inicio de cada sesión," +
		"início de cada sessão,début de chaque session,beginn jeder sitzung,beginn jeder session," +
		"начале каждой сессии,毎セッション,每次会话开始,매 세션"
	// EveryTask makes an order hold whichever files are touched.
	EveryTask List = "every change,each change,any change,all changes,code change*,every task,each task,any task," +
		"every feature,every bug*,jeder änderung,jeder code-änderung,chaque modification,cada cambio,すべての変更," +
		"全ての変更,每次修改,每次改动,모든 변경"
	// AllCode makes it hold for every source file.
	AllCode List = "all code,any code,all source,any source,source code,every file,all files,any file,every module," +
		"every function,after making changes,after chang*,after modif*,after edit*,after any change"
	// OnChange makes a duty of work on the code, wherever the duty itself is done.
	OnChange List = "you change,you add,you modify,you rename,you remove,when changing,when adding,when modifying," +
		"new feature*,every feature,every bug*,hard-cod*,hardcod*"
	// InStep does so for an order that names the file to keep up.
	InStep List = "update,in sync,up to date,change requires,changes require"
	// Using a folder is a deed of all other code.
	Using List = "import,importing,depend on,call,use,reuse,through,via"
	// Creating makes a file.
	Creating List = "create,put,add,write,save,place,leave"
	// AtRoot is the one folder that no scope can name alone.
	AtRoot List = "repository root,repo root,project root,root directory,root folder"
	// Elsewhere makes a ban hold for every source file.
	Elsewhere List = "elsewhere,anywhere else,nowhere else,any other file,any other module"
	// Depending makes it hold for the manifests, and for the commands that add a package.
	Depending List = "new dep*,deps,runtime dependenc*,external dependenc*,add dependenc*,adding dependenc*," +
		"a dependency,new package*,new librar*,依存追加,依存パッケージ,新增依赖,의존성"
	// Itself makes an order hold for the file that it stood in.
	Itself List = "this list,this document,this table,in this file,to this file,update this file"
	// Keeping forbids the removal of files.
	Keeping List = "never delete,not delete,don't delete,not be deleted,never be deleted,non-deletion"
	// NoFile is what is deleted without rm.
	NoFile List = "tag,tags,branch,branches,row,rows,column*,record,records,entry,entries,line,lines"
	// InTests makes it hold for them.
	InTests List = "in tests,in a test,in any test,in unit tests,tests must,test must,tests should," +
		"new test,new tests,writing tests,including tests,teardown,nos testes,en los tests,in den tests,dans les tests"
	// Beforehand puts something before a deed.
	Beforehand List = "before opening,before pushing,before merging,before committing,before releasing," +
		"before changing,before editing,before touching,before modifying,before adding,before removing," +
		"before every,before each,before any,before running"
	// Showing makes it hold where things are shown to people.
	Showing List = "user-facing,user-visible,any surface,no surface,every surface,each surface,or surface," +
		"neither surface,two surfaces,both surfaces,all surfaces,render layer," +
		"button,buttons,browser,card,cards,tooltip*,banner*"
	// TestDemand asks for tests, which must be known while the code is written.
	TestDemand List = "tdd,test-driven,test-first,test first,tests first,failing test,must have test*," +
		"must have a test,needs a test,must be tested,every change,every feature,every bug*,every new,new code,new feature*"
	// ToCome opens a sentence that holds for files that do not exist yet.
	ToCome List = "new,a new,any new,every new,each new,all new,adding,when adding,neue*,nouve*,nuev*,新規,新增,新しい"
	// AnyNew says so anywhere in an order.
	AnyNew List = "any new,every new,each new,all new"
	// OrderColumn heads a column of a table that tells what to do.
	OrderColumn List = "when,if,trigger*,signal*,before,rule,do,don't,action,instead,require*,gate,bad,good," +
		"wrong,wann,条件"
	// OrderTitle heads text that is all meant to be followed, however it is worded.
	OrderTitle List = "rule,rules,convention*,principle*,guideline*,standard*,polic*,checklist*,style,discipline," +
		"gotcha*,pitfall*,mistake*,invariant*,constraint*,requirement*,guardrail*,contract,criteria,anti-pattern*," +
		"convenci*,convenç*,convenzion*,konvention*,соглашени*,컨벤션," +
		"regeln,règle*,regla*,regra*,zasady,правил*,規約,ルール,规范,规则,约定,约束,写法,格式,규칙"
	// CodeTitle opens a heading above orders on all of the code.
	CodeTitle List = "code convention*,coding convention*,code style,coding style,code standard*,coding standard*," +
		"naming convention*,comment style,logging,error handling," +
		"code guideline*,coding guideline*,coding rules,code quality,コーディング規約,编码规范,代码规范,코딩 컨벤션"
	// Remark is all of a label on a paragraph that means nothing without the one before it.
	Remark List = "why,reason,rationale,exception,exceptions,example,examples,how to apply,warum,ausnahme,por qué," +
		"excepción,exceção,pourquoi,理由,例外"
	// Caveat, at the top of a section, limits all the rest of it.
	Caveat List = "deprecated,obsolet*,outdated,out of date,superseded,no longer appl*,no longer used," +
		"no longer current,we no longer,not implemented,not yet implemented,not yet built,implemented yet," +
		"none of this,not built,is planned,are planned,is a proposal,this is a draft,do not follow,don't follow," +
		"historical*,for reference only,archived,applies only,apply only,only applies,only apply,only relevant," +
		"skip this,ignore this,the following appl*,everything below,[!warning,[!caution,veraltet,gilt nur,obsolète," +
		"solo aplica,устарел*,非推奨,廃止,未実装,のみ適用,場合のみ,已弃用,已废弃,未实现,仅适用,폐기,미구현"
	// Setting makes a caveat of a sentence that ends in "only".
	Setting List = "windows,macos,linux,ios,android,legacy,are for,is for"
	// BanTitle is all of a heading or a lead whose items name what must not be done.
	BanTitle List = "never,never do,never do this,never do these,never ever,do not,do not do,don t,don ts,avoid," +
		"you must not,you must never,must not,what not to do,things to avoid,what to avoid,forbidden,prohibited," +
		"forbidden actions,prohibited actions,禁止,禁止事項,禁止事项,금지,금지 사항,prohibido,verboten,interdit,запрещено"
	// ReferenceTitle heads text that is looked up when the need arises.
	ReferenceTitle List = "debug*,troubleshoot*,common issues,faq,reference*,further reading,documentation,history," +
		"roadmap,catalog*,why,rationale,background,incident*,module map,file map,code map"
	// Scoping opens a section that says which files it is for, unless it is Excepting them.
	Scoping List = "holds for,applies to,apply to,code in,files in,files under,everything in,everything under," +
		"working in,working on,gilt für,gelten für,s'applique*,se aplica*,dotyczy,対象,適用,适用,적용"
	Excepting List = "not,outside,except,unless,also,nicht,außer,以外"
	// Placing opens such a section too, with a path after it.
	Placing       List = "`,in `,under `,inside `,within `"
	OverviewTitle List = "overview,about,what is,what this,introduction,purpose,überblick,übersicht,scopo,panoramica," +
		"objetivo,objectif,visão geral,descripción general,vue d'ensemble,概要,概述,简介,개요"
	// ProcedureTitle makes steps of a numbered list, however long they are.
	ProcedureTitle List = "adding,creating,how to,steps,procedure,recipe,workflow,add a,手順,步骤,流程"
	// InOrder, just above some subsections, makes steps of them.
	InOrder List = "steps in order,in this order,in the following order,these steps,following steps,all steps," +
		"step by step,in sequence,der reihe nach,dans l'ordre,en este orden,順に,順番に,按顺序,依次,순서대로"
	// WorkTitle is all of a heading above orders on how to work, which name a file now and then.
	WorkTitle List = "workflow,development workflow,process,tools,general,general rules"
	// CommandTitle heads text on the commands that it shows.
	CommandTitle List = "build*,test,tests,testing,lint*,command*,コマンド,命令,befehle"
	// Commands heads a list of them.
	Commands  List = "commands,comand*,commande*,befehle,コマンド,命令"
	TestTitle List = "test,tests,testing"
	ViewTitle List = "ui,component,components"
	// Pervasive topics have a module of their own, and yet concern all of the code.
	Pervasive List = "logging,logger,logs,observability,tracing,metrics,security,error*,exception*,config*,i18n," +
		"localization,permission*,performance,concurrency,ログ,日志,安全"
	// AgentTalk is the words of a text on how an agent works, and not on the project's files.
	AgentTalk List = "orchestrator,subagent,subagents,session,sessions,turn,turns,prompt,agent,agents,user"
	// Generated opens a file that a program wrote.
	Generated List = "do not edit,@generated,auto-generated,autogenerated,code generated,automatically generated"
	// GeneratedNotice says so in the comment at the top of an instruction file.
	GeneratedNotice List = "generated,autogenerated,do not edit,will be reverted,will be overwritten"
	// MarkerOpens and MarkerCloses tell a generator's two markers apart, and are no part of its name.
	MarkerOpens  List = "start,begin,ここから,开始,開始,시작"
	MarkerCloses List = "end,stop,ここまで,结束,終了,끝"
	// SelfGenerated opens a sentence by which a file tells its readers that a program writes it. It takes NoEditing too.
	SelfGenerated List = "this file is generated,this file is auto*,this file was generated,this file was auto*," +
		"this document is generated,generated from,generated by,auto-generated from,auto-generated by,auto-generated file"
	NoEditing List = "do not edit,don't edit,never edit,not be edited,do not modify,will be overwritten,will be reverted"
	// BadSample makes a ban of a code sample.
	BadSample List = "❌,bad,wrong,never"
	// Barring does so for a sentence that it opens.
	Barring List = "no,before"
	// Files, beside the name of a language, makes an order hold for all that are written in it.
	Files List = "file,files"
	// Surface is any place where a product shows something.
	Surface List = "surface"
	// Everywhere stands in a heading above orders that hold for every task.
	Everywhere List = "repo-wide,repository-wide,project-wide,absolute rules,absolute regeln,golden rules,global rules," +
		"always apply,always applies,絶対ルール,절대 규칙"
	// AlwaysLoaded is how a rule says that it is meant to load at every start.
	AlwaysLoaded List = "always-loaded,always loaded,always-on,every session,every conversation,unscoped,global*"
)

// The deeds that a call announces.
const (
	Committing List = "commit,commits,committing,コミット,提交,커밋,коммит*,changelog,更新日志,変更履歴"
	// AtCommit makes an order due at every commit. Other orders name a commit in passing.
	AtCommit List = "before commit*,before a commit,before you commit,every commit,each commit,any commit," +
		"in the commit,in a commit,manually commit,commit message*,commit subject*,when committing," +
		"never stage,not stage,commit format,conventional commit*,コミット,提交,커밋,коммит*"
	Pushing   List = "push,pushes,pushing,pushen,プッシュ,推送,푸시"
	Proposing List = "pr,prs,pull request*,merge request*,プルリク"
	Filing    List = "issue tracker,triage,github issue*,follow-up issue*,an issue,closing issues,public issue*," +
		"issue comment*,issue template*,issue title*,issue/pr*,issues/pr*,issue / pr*,issues and pr*,issues or pr*"
	Merging   List = "merge,merges,merging,マージ,合并"
	Branching List = "branch,branches,branching,ブランチ,分支,브랜치"
	Deploying List = "deploy*,production server*,デプロイ,部署,배포,despliegue"
	// NoDeployment is the oldest system that an app runs on.
	NoDeployment List = "deployment target*"
	Reviewing    List = "code review,do not flag,when reviewing"
	Spawning     List = "spawn*"
	Releasing    List = "release,releases,releasing,リリース,发布,릴리스"
	Changelog    List = "changelog*,release notes"
	Composing    List = "docker compose,docker-compose,compose file*,composes"

	// These mean one thing only, even beside names from the code.
	Connecting      List = "ssh,scp,rsync*"
	Discarding      List = "destructive git"
	Rebasing        List = "rebas*,merge conflict*"
	MergingBranches List = "no merg*,merge to main,merge into main"
	PushingBranches List = "push to main,push to master,push to `,force push*,force-push*,push directly"
	NamingBranches  List = "branch naming,branch name,branch names,branch prefix*,ブランチ名,ブランチ命名,分支命名,브랜치 이름"
	Querying        List = "alter table,drop table,`alter`,`psql`,database directly,db directly,directly in sql"
	UsingGit        List = "git command*,git operation*,use git,run git,with git,via git"
	Starting        List = "run,running,execute"
	BeforeRunning   List = "before running,before you run"
	WhileRunning    List = "when running,while running,when you run,automatically run"
	// Styling shows that a name such as --ink is no option.
	Styling List = "css,variable*,token*,color*,colour*,theme*"
	// Running stands in a sentence on which program to call.
	Running List = "use,using,run,running,call,invoke,prefer,package manager"
)

// The words that do not tell one topic from another.
const (
	Filler List = "a,an,the,and,or,of,for,to,in,on,at,with,from,is,are,vs,this,und,der,die,das,de,la,le"
	// Shouted words are often in capitals, and are too common to be a topic. They are as short as an abbreviation.
	Shouted List = "not,any,all,one,two,pre,new,old,both,each,ever,hard,soft,note,stop,and,the,bad,good,don,let,last," +
		"next,zero,once,same,real,full,live,main,none,more,less,most,very,even,just,also,then,than,this,that,they," +
		"with,from,into,over,here,must,will,can,may,but,are,was,has,have,does,did,you,your,own,now,yet,why,how,what," +
		"when,off,out,top,end,way,get,put,post,edit,fix,test,file,code,line,name,type,data,user,work,done,fail,pass," +
		"skip,wait,safe,rest,true,todo,api,json,url,http,www,com"
	Vague List = "project,file,files,code,common,general,guide,notes,overview,when,what,which,quick,available," +
		"first,process,reference,further,reading,claude,cross,references,why,matters"
	// Commonplace words may be a part of a topic, but alone they are in many a prompt.
	Commonplace = Shouted + "," + Vague + "," + Filler + ",solution,problem,context,example,examples,details,usage," +
		"status,summary,tips,changes,issues,repository,development,manager"
)

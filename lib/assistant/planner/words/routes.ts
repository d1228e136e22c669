// "Stop the process" and 立即终止 may be about a program, and are left out.
const WHOLE = '(?:procedure|playbook|runbook|workflow|investigation|triage|checklist)'
const REST = `(?:the rest(?: of (?:the|this) (?:steps|process|${WHOLE}))?|(?:all )?(?:the |all )(?:remaining|following|other|later) steps|the steps below)`
const HERE = '(?: right)?(?: here| there| now| immediately| at this (?:point|step))'
const ENGLISH = [
  `(?:you (?:can|may|should|must) |just )?(?:stop|abort|halt|(?<!and )(?:end|exit|finish)|(?:end|exit|finish)(?= ))(?: (?:the|this) ${WHOLE})?(?:${HERE})?`,
  `(?:quit|terminate) (?:the|this) ${WHOLE}(?:${HERE})?|(?:stop|end) (?:the|this) process here`,
  `(?:the|this) ${WHOLE} (?:ends|stops|is (?:over|complete|finished|done))(?:${HERE})?|(?:the|this) process ends here`,
  `(?:you|we)(?:'re| are) (?:all )?(?:done|finished)(?:${HERE})?|that(?:'s| is) (?:all|it)`,
  `(?:skip|ignore) ${REST}|(?:go|skip|jump) to the end|go no further|${REST} (?:do|does)(?: not|n't) apply`,
  "(?:do not|don't|(?:there is )?no need to) (?:continue|proceed|go on|go)(?: any)?(?: further)?",
  '(?:take )?no further (?:action|steps?)(?: (?:is|are))?(?: needed|required|necessary)?',
  '(?:there is |do )?nothing (?:more|else|further)(?: to do| is (?:needed|required))?',
]
const THIS = '(?:本次?|此次?|该|整个)?(?:流程|排查|处置|调查|处理)'
const NOW = '(?:即可|可以?|直接|立即|即)*'
const END = '(?:结束|终止|中止|停止|退出|为止)'
const LATER = '(?:后续|以下|其余|剩余|下面|后面)的?(?:所有)?(?:步骤|操作|流程|处理|排查|处置)'
const CHINESE = [
  `(?:${THIS}${NOW}${END}|(?:${THIS})?${NOW}[就到至在]此${END}(?:${THIS})?|${NOW}${END}(?:${THIS}|${LATER})|(?:即?可以?|(?<!并))结束)(?:即可)?`,
  `(?:无需|无须|不用|不必|不再|不要)再?(?:继续(?:执行|进行)?(?:${THIS}|${LATER})?|(?:执行|进行)?${LATER}|进一步(?:处理|操作|排查|处置))|跳过${LATER}`,
]
const KOREAN =
  '(?:(?:여기서|여기에서|절차를|조사를) )+(?:종료|중단|중지|끝|멈)[가-힣]*(?: 줘| 주세요)?|(?<=면,? )(?:종료|중단)[가-힣]*(?: 줘| 주세요)?'
const STOP = `(?:${[...ENGLISH, ...CHINESE, KOREAN].join('|')})[^\\p{L}\\p{N}]*$`

/** All that the words say is to stop. "Stop the service" is a task. */
export const ONLY_STOPS = new RegExp(`^[^\\p{L}\\p{N}]*(?:then |[就则那])?${STOP}`, 'u')
/** They end by saying so, as in "close the ticket and stop". */
export const STOPS = new RegExp(
  `(?:^[^\\p{L}\\p{N}]*|[,;:] ?|\\b(?:and|then) |[就则并]|然后|면,? )${STOP}`,
  'u',
)
export const REASON = /(?: [-–]{1,2} |—|,? (?:because|since) ).*/s
/** In "stop and disable the service" a lone verb shares the next one's object, and in "stop and call Li" it does not. */
export const LONE_VERB = /^\W*(?:then )?(?:stop|end|exit|finish|abort|halt)$/
export const HANDS_OVER =
  /^(?:tell|notify|call|escalate|report|inform|ask|contact|close|document|record|write|wait|page|alert|hand|get|seek)/
/** Under a condition, these may mean the whole procedure or just one step. */
export const MAY_STOP =
  /\b(?:no action|(?:stop|end|abort|halt) (?:here|there|at|all|everything|work\w*|investigating)|(?:not|n't|never) (?:continue|proceed))\b|无[需须]处[理置]|(?:^|[则就并,])(?:直接)?(?:结束|终止|中止|停止|退出)$/
export const GOES_ON_ONLY =
  /\b(?:only (?:continue|proceed|go on)|(?:continue|proceed|go on) (?:only|if|unless))\b|[才方]可?能?继续/

const STEP = String.raw`(?:(?:steps?|sections?|items?|phases?|parts?) #?(?:\d|[a-z]\b|one|two|three|four|five|six|seven|eight|nine|ten)|the (?:\w+ ){1,2}(?:steps?|section|phase)\b|the (?:start|beginning|top)\b|#?\d{1,2}(?![\w.:%-]| \w))`
const NUMBER = String.raw`[\d一二三四五六七八九十]`
const PLACE = String.raw`(?:步骤 ?\(?${NUMBER}|第 ?${NUMBER}[\d一二三四五六七八九十 、至到~-]{0,8}[步条项节]|上一步|(?:上述|以上|本|此|该)步骤?)`
/** The text leaves the order in which its steps are written. */
export const JUMPS = new RegExp(
  String.raw`\b(?:(?:go|jump|skip|return|proceed|continue|move|loop|resume|restart|start)(?: (?:back|on|ahead|straight|directly|again|over))* (?:to|with|at|from) (?!the next step)|goto |(?:skip|repeat|redo|omit) )${STEP}|\b(?:(?:skip|jump) (?:ahead |back )?to|(?:skip|repeat) (?:this|these|that) steps?|start (?:over|again)|repeat until)\b|(?:[转跳回][到至往]?|跳过|进入|重复|重做|执行|从) ?${PLACE}|跳过下一步|\d ?(?:단계|번)으?로`,
)

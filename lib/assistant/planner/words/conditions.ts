import { anyOf, cue } from './lists'

/** How words such as "otherwise" point back: to the other case, to the answer no or yes, or to the same case. */
export type Pointer = 'else' | 'no' | 'yes' | 'same'

const SHORT = "(?:it|they|there|that|this|he|she|you|we)(?:'s|'re)?"
const AUXILIARY = '(?:is|are|was|were|does|do|did|has|have|can|will)'
const IF = '(?:如果|如若|假如|倘若|要是|若|如)'

/** These open a clause, whatever follows them. */
const OPENING: Partial<Record<Pointer, string>> = {
  else: `\\b${anyOf('(?:or_)?else otherwise failing_(?:that|this|which) in_(?:all|any|every)_other_cases?')}\\b|${anyOf(
    '(?:否则|要?不然|如若不然)(?:的话)? 反之(?!亦然) 其[他它余]情[况形]下? 그렇지_않(?:으면|다면|은_경우에?는?) 그_?외에는',
  )}`,
  same: `\\bin (?:that|this|which) case\\b|${anyOf('在?[这此]种情[况形]下 그_?경우에?는?')}`,
}

/** These point back only as a whole clause: "if not" does, and "if not patched" does not. */
const WHOLE: Record<'no' | 'yes', string> = {
  no: `if (?:not|no|none|neither)|if ${SHORT}(?: ${AUXILIARY})?(?:n't|'t| not| none|not)(?: any)?|${IF}(?:不是|没有|不存在|否|无|不)(?:的话)?|(?:不是|没有)的话|^否|아니면|아니라면|아닐 경우`,
  yes: `if (?:so|yes)|if ${SHORT} ${AUXILIARY}|${IF}(?:是|有|存在)(?:的话)?|[是有]的话|^是|그렇다면`,
}

const POINTERS = Object.entries({ ...OPENING, ...WHOLE }).map(
  ([pointer, source]) => [pointer as Pointer, new RegExp(`^(?:${source})$`)] as const,
)

export function pointerOf(clause: string): Pointer | undefined {
  return POINTERS.find(([, pattern]) => pattern.test(clause))?.[0]
}

/** "Unless told otherwise" and "anything else" point nowhere. */
const NO_POINTER =
  '(?<!\\b(?:told|stated|noted|specified|instructed|directed|says?|unless|or|an|is|are|(?:any|every|some|no)(?:thing|one|body|where)|what|who|where) )'

/** Finds a pointer that no punctuation sets off. In the first group is the word that follows "if not". */
export const RUN_IN_POINTER = new RegExp(
  `${NO_POINTER}(?:${OPENING.else}|${OPENING.same})(?= ?[^ ,;])|\\bif (?:so|yes|not)(?= ([a-z-]+))|(?:${IF}(?:不是|没有|否|是|有)|(?:不是|没有)的话|(?<=[,;])是)(?=[就则])`,
  'g',
)
export const TRAILING_ELSE = new RegExp(`${NO_POINTER}\\b(?:otherwise|if not)$`)
export const TRAILING_IF = /(?<= )(?:(?:only )?(?:if|unless|in case)|only when) (?!not$).+$/s

/** What a condition says, without the words that make it one. */
export const CONDITION_WORDS = new RegExp(
  `^(?:only )?(?:if|unless|when(?:ever)?|in case(?: of)?|in the event(?: that| of)?|provided(?: that)?|assuming(?: that)?|where) |^(?:${IF}|一旦|万一|只要|除非|当)|(?:的话|的时候|的情况下|时)$`,
  'gi',
)
/** Where a Chinese condition with no comma after it ends. */
export const CONSEQUENT = /[就则]|立即|立刻|马上|(?<![响对相供反适])应(?![用急答])|必?须|(?<![申邀])请(?!求)/
export const ASKS_WHETHER =
  /\b(?:whether|(?:check|see|ask|determine|verify|confirm|decide|test|out|assess)(?: \w+){0,2} if|(?:verify|confirm|check|ensure|make sure) that) |是否|是不是|有没有|有无/
export const IN_ANY_CASE =
  /^(?:either way|in (?:any|either|every|all|both) cases?|regardless|always|finally|无论|不论|不管|最后)/
/** "Otherwise the logs will be lost" gives a reason, and is no step. */
export const CONSEQUENCE =
  /^\W*(?:[\w' -]{0,40}(?:\b(?:will|would|may|might|could|won't|risk|lose|lost)|'ll)\b|.{0,12}(?:会|可能|将导致|将无法|后果))/
export const NOTHING_TO_DO = cue(
  "nothing no_(?:further_)?action no_need no_rush not_urgent (?:don't|do_not)_(?:worry|need|have_to)",
  '无需 无须 不用 不必 不需要 不着?急',
)
export const CAUTION = cue(
  `warning caution careful(?:ly)? beware danger important never avoid forbidden prohibited not_(?:allowed|permitted)
    (?:do|must|should|shall|may)_not don't mustn't shouldn't not_to no_circumstances nobody no_one must`,
  '注意 小心 警告 谨慎 务必 切记 切忌 禁止 严禁 勿 不要 不得 不可 不准 不许 不能 不应 避免 주의 경고 금지',
)
/** It makes a prohibition of each item under it. */
export const FORBIDDING =
  /^\W*(?:(?:please |you )?(?:do not|don'ts?|never|avoid|must not)(?: ever)?(?: do)?(?: any of)?(?: the following| these)?(?: things| actions)?|(?:the following (?:is|are) )?(?:prohibited|forbidden|not allowed)(?: actions)?|what not to do|things to avoid|(?:严禁|禁止|切勿|请勿|不得|不要)(?:进行|执行|有)?(?:以下|下列|如下)?(?:事项|行为|操作)?|(?:以下|下列)(?:行为|操作)一?律?(?:严禁|禁止)|금지 ?사항)[^\p{L}\p{N}]*$/u

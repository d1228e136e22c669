import type { Literal } from '../analysis/code/tree'

const PERSON = /\b(user|human|analyst|operator|manual|reviewer|approver|admin|owner)\b|用户|人工/
const REPLY =
  /\b(response|resp|choice|decision|feedback|input|verdict|selection|says|said)\b|回复|反馈|输入|选择/
const ANSWER =
  /\b(answers?|ans|reply|confirm|confirmed|confirmation|approved?|approval|consent)\b|回答|答复|确认/
const ASKS =
  /\b(ask|asks|asking|question|confirm|confirmation|approve|approval|hitl|human)\b|\b(prompt|wait|await)( for)? (user|analyst|answer|reply)\b|询问|提问|问询|确认|审批/
const MACHINE = /\b(llm|model|ai|gpt|api|agent|bot|server|http)\b|模型/
const UNKNOWN =
  /\b(unknown|unanswered|pending|unconfirmed|no (answer|response|reply)|not answered|n\/a)\b|未知|未回答|未答复|未回复|待确认|未确认|不确定/i
const VERDICT =
  /^(y|n|yes|no|true|false|ok|approved?|reject(ed)?|den(y|ied)|confirm(ed)?|(not |un)?(affected|exposed|compromised|fixed|found))\b|^(是|否|有|无|没有|同意|拒绝|通过|确认|未发现|未受|不受|不涉及|已修复)|[:：]\s*(yes|no|是|否|有|无)[.。]?$/i

/** `askUser`, `ask_user` and `ask-user` all become `ask user`. */
function spaced(name: string): string {
  return name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[_\-.\d]+/g, ' ')
    .toLowerCase()
}

export function soundsLikeQuestion(name: string): boolean {
  return ASKS.test(spaced(name)) && !MACHINE.test(spaced(name))
}

/** `person` for a key such as `user_response`, which can only be what somebody answered. */
export function answerLikeness(key: string): 'person' | 'answer' | 'reply' | null {
  const words = spaced(key)
  if (
    MACHINE.test(words) ||
    /\b(to|url|id|timeout|format|count|language|lang|path|file|template|required?|needs?|auto|skip|max)\b/.test(
      words,
    )
  )
    return null
  // `user_input` is also a usual name for a run's own input.
  if (PERSON.test(words) && (ANSWER.test(words) || (REPLY.test(words) && !/input|输入/.test(words))))
    return 'person'
  if (ANSWER.test(words) || (PERSON.test(words) && REPLY.test(words))) return 'answer'
  return REPLY.test(words) || /\bfinding\b/.test(words) ? 'reply' : null
}

/** A blank or an “unknown” does not pass for an answer. */
export function passesForAnswer(value: Literal): boolean {
  return typeof value === 'string' ? value.trim() !== '' && !UNKNOWN.test(value) : value !== null
}

export function isVerdict(value: Literal): boolean {
  return typeof value === 'string' ? VERDICT.test(value.trim()) : typeof value === 'boolean'
}

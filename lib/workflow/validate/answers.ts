import type { Fallback } from '../analysis/code/fallbacks'
import type { Code } from '../analysis/code/read-code'
import type { Literal } from '../analysis/code/tree'
import { codeOf } from '../analysis/node-texts'
import type { WorkflowNode } from '../definition'
import { lineAt } from '../template/source-text'
import { turnIntoQuestion } from './answer-fix'
import type { Context } from './context'
import { error, type Problem, warning } from './problem'

interface Suspect {
  node: WorkflowNode
  code: Code
  /** The fallbacks that stand in for an answer. */
  fallbacks: Fallback[]
  /** Otherwise it only looks as if it asks, and makes up no answer. */
  answersItself: boolean
}

/** Finds code that poses as a question. `explained` gives the keys that each such node vainly reads. */
export function checkAnswers(context: Context): { problems: Problem[]; explained: Map<string, Set<string>> } {
  const suspects = context.definition.nodes.flatMap((node) => suspectOf(node) ?? [])
  const posers = new Set(suspects.map(({ node }) => node))
  const [problems, explained]: [Problem[], Map<string, Set<string>>] = [[], new Map()]
  for (const { node, code, fallbacks, answersItself } of suspects) {
    const vertex = context.graph.vertices.get(node.id)
    const unanswered = fallbacks.filter(({ key }) => {
      const origins = vertex && context.flow.originsAt(vertex, key)
      const written =
        origins && (origins.addedAt || [...origins.writers].some((writer) => !posers.has(writer.node)))
      return !written && !context.inputs.get(key)?.required && !(origins?.open && !isNamedAsQuestion(node))
    })
    const [first] = unanswered
    if (!first) continue
    const { id } = node
    const { key, value, offset } = first
    const shown = JSON.stringify(value).slice(0, 80)
    const details = {
      field: 'code',
      line: lineAt(code.source, offset),
      fix: turnIntoQuestion(node, code, unanswered, context),
    }
    const message = {
      en: `“${id}” poses as a question but never waits: nothing upstream gives “${key}”, so it goes on with ${shown} as if someone had answered.`,
      zh: `“${id}”看似在提问，实际不会等待：上游没有提供“${key}”，它会把 ${shown} 当作回答继续运行。`,
    }
    // With a declared input, whoever starts the run is at least offered the choice.
    if (answersItself && !context.inputs.has(key)) {
      problems.push(error('defaulted-answer', id, message, details))
      explained.set(id, new Set(unanswered.map((each) => each.key)))
    } else {
      const milder = {
        en: `“${id}” looks like a question, but code never waits for an answer. Unless the run’s input has “${key}”, it uses ${shown}.`,
        zh: `“${id}”看似在提问，但代码节点不会等待回答。除非运行输入中有“${key}”，否则将使用 ${shown}。`,
      }
      problems.push(warning('question-never-waits', id, milder, details))
    }
  }
  return { problems, explained }
}

function isNamedAsQuestion({ id, name }: WorkflowNode): boolean {
  return soundsLikeQuestion(id) || soundsLikeQuestion(name ?? '')
}

/** A fallback alone is ordinary code. It takes two signs: the node's name, the key's name, or a verdict as the value. */
function suspectOf(node: WorkflowNode): Suspect | null {
  const code = codeOf(node)
  if (!code || code.reads.length === 0) return null
  const named = isNamedAsQuestion(node) && !code.asksModel
  if (!named && !code.reads.some(({ path }) => answerLikeness(path[0] ?? ''))) return null
  const { found, passedOn, raises } = code.fallbacks()
  const passed = new Set(passedOn.values())
  const isAnswer = ({ key, value, replaces }: Fallback): boolean => {
    const likeness = answerLikeness(key)
    if (!passesForAnswer(value) || (!replaces && !isVerdict(value))) return false
    // `False` is also how code says that no answer came, and what it refuses to go on with.
    if (typeof value === 'boolean' && (!replaces || raises)) return false
    if (named && likeness) return likeness !== 'reply' || typeof value === 'string'
    if (named)
      return isVerdict(value) && (typeof value === 'string' || (passed.has(key) && passed.size === 1))
    return likeness === 'person'
      ? isVerdict(value)
      : likeness === 'answer' && typeof value === 'string' && isVerdict(value)
  }
  const answers = found.filter(isAnswer)
  const doubtful = found.filter(({ key, replaces }) => named && replaces && !raises && answerLikeness(key))
  const byKey = new Map(
    (answers.length > 0 ? answers : doubtful).toReversed().map((each) => [each.key, each]),
  )
  const fallbacks = [...byKey.values()].sort((a, b) => a.offset - b.offset)
  return fallbacks.length > 0 ? { node, code, fallbacks, answersItself: answers.length > 0 } : null
}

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

function soundsLikeQuestion(name: string): boolean {
  return ASKS.test(spaced(name)) && !MACHINE.test(spaced(name))
}

/** `person` for a key such as `user_response`, which can only be what somebody answered. */
function answerLikeness(key: string): 'person' | 'answer' | 'reply' | null {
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
function passesForAnswer(value: Literal): boolean {
  return typeof value === 'string' ? value.trim() !== '' && !UNKNOWN.test(value) : value !== null
}

function isVerdict(value: Literal): boolean {
  return typeof value === 'string' ? VERDICT.test(value.trim()) : typeof value === 'boolean'
}

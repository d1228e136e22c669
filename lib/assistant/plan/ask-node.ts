import type { JsonObject } from '@/lib/base/json'
import { type Language, type Phrase, verbatim } from '@/lib/base/language'
import type { Condition, Task, TaskType } from '../planner/model'

const labelled = ({ en, zh }: Phrase): JsonObject => ({ label: en, labelI18n: { zh } })

const OUTCOME = {
  key: 'outcome',
  type: 'choice',
  ...labelled({ en: 'Was it done?', zh: '是否已完成？' }),
  required: true,
  options: [
    { value: 'done', ...labelled({ en: 'Done', zh: '已完成' }) },
    { value: 'not_done', ...labelled({ en: 'Not done', zh: '未完成' }) },
    { value: 'not_applicable', ...labelled({ en: 'Did not apply', zh: '不适用' }) },
  ],
}
const FINDING = {
  key: 'finding',
  type: 'finding',
  ...labelled({ en: 'Did the check pass?', zh: '验证是否通过？' }),
}

const WRITTEN: Record<TaskType, JsonObject> = {
  explore: labelled({ en: 'What you found', zh: '查到的内容' }),
  analyze: labelled({ en: 'Your conclusion, and why', zh: '结论及依据' }),
  create: labelled({ en: 'What you made, and where it is', zh: '新建的内容及位置' }),
  modify: labelled({ en: 'What you changed', zh: '修改的内容' }),
  validate: labelled({ en: 'How you checked', zh: '验证方法' }),
  execute: labelled({ en: 'What you did', zh: '执行情况' }),
  document: labelled({ en: 'The text, or where it is', zh: '记录的内容或位置' }),
  plan: labelled({ en: 'The plan', zh: '计划内容' }),
}

const CAUTION: Phrase = { en: 'Caution: ', zh: '注意：' }
const REMARK: Phrase = { en: 'Note: ', zh: '说明：' }
const NOTES = { key: 'notes', type: 'text', ...labelled({ en: 'Notes', zh: '补充说明' }) }
/** How many steps of an arm a question names. */
const NAMED = 5

export type Said = Pick<Task, 'cautions' | 'remarks'>

export interface Arms {
  condition: Condition
  yes: Task[]
  no: Task[]
}

/** A person who runs a workflow sees no sticky note, so what they must know is in the question. */
function ask(question: Phrase, { cautions = [], remarks = [] }: Said, fields: JsonObject[]): JsonObject {
  const promptIn = (language: Language): string => {
    const notes = [
      ...cautions.map((each) => CAUTION[language] + each),
      ...remarks.map((each) => REMARK[language] + each),
    ]
    return asLiteral([question[language], notes.join('\n')].filter(Boolean).join('\n\n'))
  }
  const [en, zh] = [promptIn('en'), promptIn('zh')]
  return { type: 'ask', prompt: en, ...(zh !== en && { promptI18n: { zh } }), fields }
}

/** The members of an `ask` node that has a person do the task, and decide `arms` if it finds that out. No field has a default. */
export function askFor(task: Task, arms?: Arms): JsonObject {
  const result = arms
    ? findingFor(arms, questionOf(arms.condition))
    : task.type === 'validate'
      ? FINDING
      : OUTCOME
  return ask(verbatim(task.text), task, [result, { key: 'notes', type: 'text', ...WRITTEN[task.type] }])
}

export function askWhether(arms: Arms, said: Said): JsonObject {
  return ask(questionOf(arms.condition), said, [
    findingFor(arms, { en: 'Your finding', zh: '核查结论' }),
    NOTES,
  ])
}

/** For the answer `unknown`, which takes neither arm. */
export function askToFindOut(arms: Arms, said: Said): JsonObject {
  const { en, zh } = questionOf(arms.condition)
  const prompt = {
    en: `Find out. ${en}\n\nThis is still unknown, so the steps that depend on it were not asked for. Do those that apply, or hand them to someone who can.`,
    zh: `请查明。${zh}\n\n此问题尚不明确，取决于它的步骤均未下发。请查明后执行相应步骤，或转交他人处理。`,
  }
  return ask(prompt, said, [{ ...OUTCOME, ...hintOf(arms, Number.POSITIVE_INFINITY) }, NOTES])
}

/** For a draft in which tools do every task, so that no other question shows its cautions. */
export function askToRead(said: Said): JsonObject {
  return ask({ en: 'Read this before the run goes on.', zh: '继续运行前，请先阅读以下内容。' }, said, [NOTES])
}

function questionOf({ text, outcome }: Condition): Phrase {
  return outcome
    ? { en: `Was this done, and did it work: ${text}?`, zh: `是否已成功完成：${text}？` }
    : { en: `Is this the case: ${text}?`, zh: `是否属于此情况：${text}？` }
}

function findingFor(arms: Arms, label: Phrase): JsonObject {
  return {
    ...FINDING,
    ...labelled({ en: asLiteral(label.en), zh: asLiteral(label.zh) }),
    ...hintOf(arms, NAMED),
  }
}

function hintOf({ yes, no, condition }: Arms, most: number): JsonObject {
  const list = (tasks: Task[]): string =>
    [
      ...tasks.slice(0, most).map(({ text }) => onArm(text, condition)),
      ...(tasks.length > most ? ['…'] : []),
    ].join(' → ')
  const [ifYes, ifNo] = [list(yes), list(no)]
  const { en, zh } = [...yes, ...no].some(({ stops }) => stops)
    ? { en: 'go on', zh: '继续后续步骤' }
    : { en: 'no further step', zh: '无后续步骤' }
  return {
    hint: asLiteral(`If it is so: ${ifYes || en}\nIf it is not: ${ifNo || en}`),
    hintI18n: { zh: asLiteral(`若属实：${ifYes || zh}\n若不属实：${ifNo || zh}`) },
  }
}

/** A task's text without the opening words that the arm it is on already says. */
export function onArm(text: string, condition: Condition): string {
  const at = text.indexOf(condition.text)
  const opens = at >= 0 && /^(?:if |when |unless |如果|若|如)$/i.test(text.slice(0, at))
  const rest = opens
    ? text.slice(at + condition.text.length)
    : text.replace(/^(?:otherwise|else|if (?:so|not)(?=,))\b|^否则/i, '')
  return rest.replace(/^[\s,，就则]+/, '') || text
}

/** A template that prints `text` as it is. A raw block would not do: the text could end it. */
export function asLiteral(text: string): string {
  return text.replace(/\{(?=[{%#])/g, '{{ "{" }}')
}

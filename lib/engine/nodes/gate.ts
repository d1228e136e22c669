import { AppError } from '@/lib/base/errors'
import { isObject, type JsonObject } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import type { Work } from '@/lib/engine/plugins/work'
import { causeOf, type Findings, judge } from '@/lib/workflow/gate-result'
import { getPath } from '@/lib/workflow/path'
import { renderValue } from '@/lib/workflow/template/render'
import { isTemplate } from '@/lib/workflow/template/source-text'
import { parseTemplate } from '@/lib/workflow/template/syntax'
import { titleOf } from '@/lib/workflow/translations'
import type { NodeOf } from '@/lib/workflow/vocabulary'

export function gate(node: NodeOf<'gate'>, inputs: JsonObject): Work {
  const { failed, ...findings } = checkList(node.over, node.assert, inputs)
  const result = judge({ id: node.id, title: titleOf(node, node.id) }, findings)
  const { verdict, checked } = result
  return { kind: 'pure', outputs: { [node.id]: { verdict, checked, failed } }, gate: result }
}

const SHOWN_CHARACTERS = 120

/** The check of a `gate` node. `failed` has the items that failed or could not be checked. */
export function checkList(
  over: string,
  assert: string,
  inputs: JsonObject,
): Findings & { failed: unknown[] } {
  const items = getPath(inputs, over)
  if (!Array.isArray(items)) {
    const fault = {
      en: `“${over}” ${items == null ? 'has no value here' : 'is not a list'}.`,
      zh: `“${over}”${items == null ? '在此处没有值' : '不是列表'}。`,
    }
    return { checked: 0, failures: [], faults: [fault], failed: [] }
  }
  const [failures, faults, failed]: [Phrase[], Phrase[], unknown[]] = [[], [], []]
  const scope = { ...inputs }
  items.forEach((item, index) => {
    scope.item = item
    try {
      if (holds(assert.trim(), scope)) return
      failures.push({
        en: `Item ${index + 1} fails: ${glimpse(item)}`,
        zh: `第 ${index + 1} 项未通过：${glimpse(item)}`,
      })
    } catch (error) {
      const { en, zh } = causeOf(error)
      faults.push({
        en: `Item ${index + 1} could not be checked. ${en}`,
        zh: `第 ${index + 1} 项无法检查。${zh}`,
      })
    }
    failed.push(item)
  })
  return { checked: items.length - faults.length, failures, faults, failed }
}

function holds(template: string, scope: JsonObject): boolean {
  const value = renderValue(template, scope)
  if (Array.isArray(value) || isObject(value)) return Object.keys(value).length > 0
  if (typeof value !== 'string') return Boolean(value)
  const word = value.trim().toLowerCase()
  if (word === '' || word === 'false') return false
  if (word === 'true' || (isTemplate(template) && parseTemplate(template).soleExpression)) return true
  // `{{ item.score }} > 7` gives the text "3 > 7", which would pass for true every time.
  throw new AppError('not-a-condition', {
    en: `The condition gives the text ${glimpse(value)}, not true or false. Put all of it inside one {{ … }}.`,
    zh: `条件的结果是文本 ${glimpse(value)}，而不是 true 或 false。请将整个条件写在一对 {{ … }} 之内。`,
  })
}

function glimpse(value: unknown): string {
  const text = JSON.stringify(value)
  return text.length > SHOWN_CHARACTERS ? `${text.slice(0, SHOWN_CHARACTERS).toWellFormed()}…` : text
}

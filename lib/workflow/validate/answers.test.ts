import { expect, it } from 'vitest'
import { simulate, workflow } from '@/test/workflows'
import { applyOps } from '../edits/apply'
import { renderValue } from '../template/render'
import { validate } from './validate'

const python = (code) => ({ type: 'python', code })
const errorsOf = (definition) => validate(definition).filter(({ severity }) => severity === 'error')
const POSER = python('outputs["said"] = inputs.get("user_response", "") or "是否已修复：否"')

it.each([
  ['ask_fixed', POSER],
  ['ask_fixed', python('outputs["fixed"] = inputs.get("fixed", "no")')],
  ['ask_fixed', python('outputs["fixed"] = inputs.get("fixed", False)')],
  ['询问-修复', python('outputs["a"] = inputs.get("answer", "否")')],
  ['ask_scope', python('outputs["scope"] = inputs.get("reply", "all hosts").strip()')],
  ['confirm', python('a = inputs.get("answer")\nif not a:\n  a = "no"\noutputs["ok"] = a == "yes"')],
  ['ask_fixed', python('outputs["a"] = inputs["answer"] if "answer" in inputs else "no"')],
  ['ask_fixed', python('try:\n  a = inputs["answer"]\nexcept KeyError:\n  a = "no"\noutputs["a"] = a')],
  ['step_4', python('outputs["a"] = inputs.get("analyst_answer", "not affected")')],
  ['askFixed', { type: 'javascript', code: 'outputs.a = inputs.userResponse ?? "no"' }],
  ['askFixed', { type: 'javascript', code: 'const { answer = "no" } = inputs\noutputs.a = answer' }],
])('finds that %s answers itself in %j, and makes it ask', (id, node) => {
  const definition = workflow({ [id]: node, next: {} }, [`${id}>next`])
  const errors = errorsOf(definition)
  expect(errors).toMatchObject([{ code: 'defaulted-answer', nodeId: id, field: 'code' }])
  const fixed = applyOps(definition, errors[0].fix.ops)
  expect(fixed.nodes[0]).toMatchObject({ id, type: 'ask' })
  expect(validate(fixed).filter(({ code }) => code !== 'unsupported-node-type')).toEqual([])
})

it.each([
  ['fetch', 'outputs["limit"] = inputs.get("limit", 10)'],
  ['task_list', 'outputs["lang"] = inputs.get("lang", "zh")'],
  ['route_input', 'outputs["text"] = inputs.get("user_input", "") or "CVE-2021-44228"'],
  ['summary', 'outputs["text"] = inputs.get("response", "no data")'],
  ['deploy', 'outputs["dry"] = inputs.get("confirmed", False)'],
  ['ask_llm', 'outputs["a"] = llm.ask(inputs.get("user_input", "Summarise this"))'],
  ['ask_fixed', 'outputs["a"] = inputs["answer"]'],
  ['ask_fixed', 'outputs["a"] = inputs.get("answer", "unknown")'],
  ['ask_fixed', 'outputs["question"] = "Is " + inputs.get("product", "it") + " fixed?"'],
  ['ask_fixed', 'a = inputs.get("answer", "")\nif not a:\n  raise ValueError("no answer")'],
])('has no error for %s with %j', (id, code) => {
  expect(errorsOf(workflow({ [id]: python(code) }))).toEqual([])
})

it('leaves code alone that is given the answer', () => {
  expect(
    errorsOf(workflow({ a: { values: { user_response: '是' } }, ask_fixed: POSER }, ['a>ask_fixed'])),
  ).toEqual([])
})

it('finds each of several that pass the same key on', () => {
  const node = python('outputs["answer"] = inputs.get("answer", "no")')
  const errors = errorsOf(
    workflow({ s: {}, ask_a: node, ask_b: node, ask_c: node }, ['s>ask_a', 'ask_a>ask_b', 's>ask_c']),
  )
  expect(errors.map(({ code }) => code)).toEqual(Array(3).fill('defaulted-answer'))
})

it.each([
  ['yes', '是否已修复：是'],
  ['no', '是否已修复：否'],
  ['unknown', '是否已修复：未知'],
])('hands the answer %s on in the words that later nodes expect', (finding, said) => {
  const definition = workflow({ ask_fixed: POSER, next: {} }, ['ask_fixed>next'])
  const fixed = applyOps(definition, errorsOf(definition)[0].fix.ops)
  const work = ({ nodeId, inputs }) => {
    const { values } = fixed.nodes.find(({ id }) => id === nodeId)
    return { outputs: values ? renderValue(values, inputs) : { ask_fixed: { values: { finding } } } }
  }
  expect(fixed.nodes[0].prompt).toBe('是否已修复')
  expect(simulate(fixed, { work }).inputsOf('next').said).toBe(said)
})

it('keeps code that does more than pass the answer on', () => {
  const code = 'a = inputs.get("answer", "no")\ntool.run("log", text=a)\noutputs["a"] = a'
  const definition = workflow({ ask_fixed: python(code), next: {} }, ['ask_fixed>next'])
  const fixed = applyOps(definition, errorsOf(definition)[0].fix.ops)
  expect(simulate(fixed).ran).toEqual(['ask_fixed', 'ask_fixed_answer', 'ask_fixed_code', 'next'])
  expect(fixed.nodes.at(-1).code).toBe(code)
})

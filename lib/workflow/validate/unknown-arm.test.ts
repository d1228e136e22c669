import { readdirSync, readFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { builtInSetup } from '@/lib/engine/tools/setup'
import { installPlugins } from '@/lib/ops/plugins'
import { simulate, workflow } from '@/test/workflows'
import { readDefinition } from '../definition'
import { applyOps } from '../edits/apply'
import { renderValue } from '../template/render'
import { validate } from './validate'

installPlugins()

const ASK = { type: 'ask', prompt: 'Affected?', fields: [{ key: 'finding', type: 'finding' }] }
const FINDING = 'q.values.finding'
const check = (definition) => validate(definition, builtInSetup())
const codes = (definition) => check(definition).map(({ code }) => code)

/** `q` asks, `via` may rework the answer, and `b` goes to `act` or `close`. */
function deciding(arms, { select_key = FINDING, via = {}, q = ASK, edge = {} } = {}) {
  const targets = Object.fromEntries(arms.map((arm) => [arm.split(':')[0], {}]))
  const nodes = { q, via, b: { type: 'branch', select_key }, ...targets }
  return workflow(nodes, ['q>via', { from: 'via', to: 'b', ...edge }, ...arms.map((arm) => `b>${arm}`)])
}

/** Where a yes, a no and an unknown end. */
function endings(definition) {
  return ['yes', 'no', 'unknown'].map((finding) => {
    const work = ({ nodeId, inputs }) => {
      const { type, values = {} } = definition.nodes.find(({ id }) => id === nodeId)
      return { outputs: type === 'ask' ? { [nodeId]: { values: { finding } } } : renderValue(values, inputs) }
    }
    return simulate(definition, { work }).ran.at(-1)
  })
}

const setting = (template) => ({ select_key: 'said', via: { values: { said: template } } })

it.each([
  ['an unlabelled edge', ['act:yes', 'close']],
  ['two edges to one node', ['act:yes', 'close:no', 'close:unknown']],
  ['a label and an unlabelled edge', ['act:yes', 'close:no', 'close']],
  ['a path from $', ['act:yes', 'close'], { select_key: `$.${FINDING}` }],
  ['a copy', ['act:yes', 'close'], setting(`{{ ${FINDING} }}`)],
  [
    'a copy of all answers',
    ['act:yes', 'close'],
    { ...setting('{{ q.values }}'), select_key: 'said.finding' },
  ],
  ['other words', ['act:YES', 'close'], setting(`{{ ${FINDING} | upper }}`)],
  ['a comparison', ['act:true', 'close:false'], setting(`{{ ${FINDING} == "yes" }}`)],
  ['a mapping', ['act:yes', 'close'], { select_key: 'said', edge: { mapping: { said: FINDING } } }],
])('finds unknown taken as no through %s, and its fix parts them', (_, arms, options = {}) => {
  const definition = deciding(arms, options)
  expect(endings(definition)).toEqual(['act', 'close', 'close'])
  const problems = check(definition)
  expect(problems).toMatchObject([{ code: 'unknown-as-no', nodeId: 'b' }])
  const fixed = applyOps(definition, problems[0].fix.ops)
  expect(endings(fixed)).toEqual(['act', 'close', 'b_unknown'])
  expect(check(fixed)).toEqual([])
})

it.each([
  [{ type: 'tool', tool_name: 'triage.collect' }, 'result.affected'],
  [{ type: 'subworkflow', workflow_id: 'w' }, 'output.ask.values.finding'],
  [{ ...ASK, fields: [{ key: 'seen', type: 'finding' }] }, 'q.values.seen'],
])('knows the finding of %j', (q, select_key) => {
  expect(codes(deciding(['act:yes', 'close'], { q, select_key }))).toContain('unknown-as-no')
})

it.each([
  [['close:no', 'act']],
  [['act:yes', 'ask:unknown', 'close']],
  [['act:yes', 'close:no', 'close:unknown', 'ask:unknown']],
  [['act:true', 'close:false'], setting(`{{ ${FINDING} != "no" }}`)],
  [['act:yes', 'close'], { select_key: 'colour' }],
])('has nothing against %j', (arms, options = {}) => {
  expect(check(deciding(arms, options))).toEqual([])
})

it.each([
  [[], ['b_yes', 'b_no', 'b_unknown']],
  [['act:yes'], ['act', 'b_no', 'b_unknown']],
  [
    ['act:yes', 'close:no'],
    ['act', 'close', 'b_unknown'],
  ],
  [['act:true'], ['act', 'b_no', 'b_unknown'], setting(`{{ ${FINDING} == "yes" }}`)],
])('the fix for the values that %j leaves out gives each its arm', (arms, expected, options = {}) => {
  const definition = deciding(arms, options)
  const fixed = applyOps(definition, check(definition)[0].fix.ops)
  expect([endings(fixed), check(fixed)]).toEqual([expected, []])
})

it('that fix also parts a flag’s “false” from no answer', () => {
  const q = { ...ASK, fields: [{ key: 'hit', type: 'flag' }] }
  const definition = deciding(['act:true'], { q, select_key: 'q.values.hit' })
  expect(applyOps(definition, check(definition)[0].fix.ops).edges.slice(-2)).toEqual([
    { from: 'b', to: 'b_false', label: 'false' },
    { from: 'b', to: 'b_otherwise' },
  ])
})

it.each([
  ['no', 'yes'],
  ['是否受影响：否', '是否受影响：是'],
])('code that fell back on %s becomes a question whose unknown has its own arm', (no, yes) => {
  const q = { type: 'python', code: `outputs["said"] = inputs.get("user_response", "${no}")` }
  const definition = deciding([`act:${yes}`, 'close'], { q, select_key: 'said' })
  const fixed = applyOps(definition, check(definition)[0].fix.ops)
  expect([endings(fixed), check(fixed)]).toEqual([['act', 'close', 'b_unknown'], []])
})

it.each(readdirSync('lib/engine/library/built-in'))('the built-in %s does not take unknown as no', (name) => {
  const file = JSON.parse(readFileSync(`lib/engine/library/built-in/${name}`, 'utf8'))
  expect(codes(readDefinition(file))).not.toContain('unknown-as-no')
})

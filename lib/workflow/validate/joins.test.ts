import fc from 'fast-check'
import { expect, it } from 'vitest'
import { simulate, workflow } from '@/test/workflows'
import { applyOps } from '../edits/apply'
import { validate } from './validate'

const BRANCH = { type: 'branch' }
const ALL = { join: 'all' }
const withCode = (definition, wanted) => validate(definition).filter(({ code }) => code === wanted)
const stalls = (definition) => withCode(definition, 'join-can-stall').map(({ nodeId }) => nodeId)

it('names the choice and the arms, and its fix lets the join run', () => {
  const definition = workflow({ check: BRANCH, a: {}, b: {}, end: ALL }, [
    'check>a:x',
    'check>b:y',
    'a>end',
    'b>end',
  ])
  const [{ message, fix }] = withCode(definition, 'join-can-stall')
  expect(message).toMatch(/when “check” takes “x”, the edge from “a” arrives and one from “b” never/)
  expect(simulate(applyOps(definition, fix.ops), { input: { result: 'x' } }).ending.status).toBe('succeeded')
})

it.each([
  ['both arms share a label', { s: BRANCH, a: {}, b: {}, c: {}, j: ALL }, 's>a:x s>b:x s>c:y a>j b>j', []],
  [
    'a branch has closed again',
    { s: {}, k: BRANCH, a: {}, m: {}, j: ALL },
    's>k s>j k>a:x k>m:y a>m m>j',
    [],
  ],
  ['a failure is routed elsewhere', { s: {}, a: {}, h: {}, j: ALL }, 's>a s>j a>j a>h:error', ['j']],
  ['an arm waits for a loop', { s: {}, l: BRANCH, j: ALL }, 's>l s>j l>l:again l>j:done', []],
  [
    'a loop has another way out',
    { s: {}, l: BRANCH, o: {}, j: ALL },
    's>l s>j l>l:again l>j:done l>o',
    ['j'],
  ],
  ['only some passes go there', { l: BRANCH, j: ALL }, 'l>l:again l>j:again l>j:done', ['j']],
  [
    'one stall follows another',
    { a: BRANCH, j: ALL, b: BRANCH, k: ALL },
    'a>j:x a>j:y j>b b>k:x b>k:y',
    ['j', 'k'],
  ],
])('judges a join when %s', (_, nodes, edges, expected) => {
  expect(stalls(workflow(nodes, edges.split(' ')))).toEqual(expected)
})

it('follows 600 branches in a row', () => {
  const [nodes, edges] = [{ start: {}, end: ALL }, ['start>end', 'start>b0', 'b600>end']]
  for (let n = 0; n < 600; n++) {
    Object.assign(nodes, { [`b${n}`]: BRANCH, [`x${n}`]: {} })
    edges.push(`b${n}>x${n}:x`, `b${n}>b${n + 1}`, `x${n}>b${n + 1}`)
  }
  expect(validate(workflow({ ...nodes, b600: {} }, edges))).toEqual([])
  expect(
    stalls(
      workflow(
        { ...nodes, b600: {} },
        edges.filter((edge) => edge !== 'x7>b8'),
      ),
    ),
  ).toEqual(['end'])
})

it('says so when there are too many combinations to check', () => {
  const [nodes, edges] = [{ start: {}, some: {}, end: ALL }, ['start>end', 'some>end']]
  for (let n = 0; n < 40; n++) {
    Object.assign(nodes, { [`a${n}`]: BRANCH, [`b${n}`]: BRANCH, [`off${n}`]: {} })
    edges.push(`start>a${n}`, `a${n}>b${n}:on`, `a${n}>off${n}`, `b${n}>some:on`, `b${n}>off${n}`)
  }
  expect(validate(workflow(nodes, edges))).toMatchObject([
    { code: 'join-not-checked', severity: 'warning', nodeId: 'end' },
  ])
})

const graphs = fc
  .array(
    fc.record({
      kind: fc.constantFrom('set', 'set', 'branch', 'fallible'),
      join: fc.constantFrom('auto', 'any'),
      sources: fc.array(fc.tuple(fc.nat(9), fc.nat(2)), { minLength: 1, maxLength: 3 }),
      back: fc.oneof(fc.constant(null), fc.tuple(fc.nat(9), fc.nat(2))),
    }),
    { minLength: 3, maxLength: 7, size: 'max' },
  )
  .map((specs) => {
    const LABELS = { set: ['', '', ''], branch: [':a', ':b', ''], fallible: ['', '', ':error'] }
    const edges = new Set()
    const connect = (from, to, label) => edges.add(`n${from}>n${to}${LABELS[specs[from].kind][label]}`)
    const nodes = {}
    specs.forEach(({ kind, join, sources, back }, index) => {
      nodes[`n${index}`] = kind === 'branch' ? { type: 'branch', select_key: 'pick', join } : { join }
      if (index > 0) for (const [source, label] of sources) connect(source % index, index, label)
      if (back && kind !== 'set') connect(index, back[0] % (index + 1), back[1])
    })
    return workflow(nodes, [...edges])
  })

/** Runs every sequence of choices in which no node runs more than `passes` times. */
function stallsInSomeRun(definition, passes) {
  const resultsOf = (id) => {
    const labels = [...new Set(definition.edges.filter(({ from }) => from === id).map(({ label }) => label))]
    const isBranch = definition.nodes.find((node) => node.id === id).type === 'branch'
    if (isBranch && labels.length > 0) return labels.map((label) => ({ outputs: { pick: label ?? 'other' } }))
    return labels.includes('error') ? [{ outputs: {} }, { error: { code: 'planned' } }] : [{ outputs: {} }]
  }
  const scripts = [[]]
  for (let script = scripts.pop(); script; script = scripts.pop()) {
    const made = []
    let [stalled, tooLong] = [false, false]
    const pick = ([step]) => {
      stalled ||= step.refusal?.code === 'join-can-stall'
      tooLong = step.pass > passes
      if (stalled || tooLong) throw new Error('Seen enough.')
      // A branch chooses afresh each time, whatever its input was.
      step.refusal = null
      return 0
    }
    const work = ({ nodeId }) => {
      const results = resultsOf(nodeId)
      if (made.length >= script.length)
        for (let other = 1; other < results.length; other++) scripts.push([...made, other])
      made.push(script[made.length] ?? 0)
      return results[made.at(-1)]
    }
    try {
      simulate(definition, { pick, work })
    } catch (error) {
      if (!stalled && !tooLong) throw error
    }
    if (stalled) return true
  }
  return false
}

it('agrees with running every choice of branches and failures, loops included', () => {
  const seen = { stalls: 0, safe: 0, looped: 0 }
  fc.assert(
    fc.property(graphs, (graph) => {
      fc.pre(validate(graph).every(({ severity }) => severity === 'warning'))
      const joins = graph.nodes.filter(({ id }) => graph.edges.filter(({ to }) => to === id).length > 1)
      for (const { id } of joins) {
        const definition = applyOps(graph, [{ op: 'update_node', id, set: ALL }])
        const stalled = stallsInSomeRun(definition, 3)
        expect(stalls(definition)).toEqual(stalled ? [id] : [])
        seen[stalled ? 'stalls' : 'safe']++
        if (graph.edges.some(({ from, to }) => to <= from)) seen.looped++
      }
    }),
    { seed: 9704, numRuns: 300 },
  )
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(50)
})

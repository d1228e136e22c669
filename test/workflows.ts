import fc from 'fast-check'
import { readDefinition } from '@/lib/workflow/definition'
import { buildGraph } from '@/lib/workflow/graph'
import { Scheduler } from '@/lib/workflow/scheduler/scheduler'

/** `workflow({a: {}, b: {type: 'branch'}}, ['a>b', 'b>c:label'])`. Nodes are empty `set` nodes unless told. */
export function workflow(nodes, edges = [], rest = {}) {
  return readDefinition({
    start: Object.keys(nodes)[0],
    nodes: Object.entries(nodes).map(([id, node]) => ({
      id,
      ...(!node.type && { type: 'set', values: {} }),
      ...node,
    })),
    edges: edges.map((edge) => {
      if (typeof edge !== 'string') return edge
      const [from, to, label] = edge.split(/[>:]/)
      return { from, to, ...(label !== undefined && { label }) }
    }),
    ...rest,
  })
}

/** Runs a workflow in memory. `work` gives each step's result, and `pick` which ready step goes next. */
export function simulate(definition, { input = {}, work = () => undefined, pick = () => 0 } = {}) {
  const scheduler = new Scheduler(buildGraph(definition))
  const [steps, ready, endings] = [[], [], []]
  const take = (decisions) => {
    for (const decision of decisions) {
      if (decision.kind === 'end') endings.push(decision)
      else steps.push({ ...decision, inputs: { ...decision.inputs } })
      if (decision.kind === 'run') ready.push(decision)
    }
  }
  take(scheduler.start(input))
  while (endings.length === 0 && ready.length > 0) {
    const [step] = ready.splice(pick(ready) % ready.length, 1)
    const values = definition.nodes.find(({ id }) => id === step.nodeId).values
    const result = step.refusal ? { error: step.refusal } : (work(step) ?? { outputs: values ?? {} })
    take(scheduler.finish(step.nodeId, result))
  }
  const of = (kind) => steps.filter((step) => step.kind === kind).map((step) => step.nodeId)
  const inputsOf = (id) => steps.findLast((step) => step.nodeId === id && step.kind === 'run').inputs
  return { steps, endings, ending: endings[0], ran: of('run'), skipped: of('skip'), inputsOf }
}

/** Small graphs of `set` and `branch` nodes. Branch `nK` reads `pick_nK`, and its edges are `a` or `b`. */
export function randomWorkflows({ cycles, joins = ['auto', 'any', 'all'] }) {
  const node = fc.record({
    branch: fc.boolean(),
    join: fc.constantFrom(...joins),
    sources: fc.array(fc.tuple(fc.nat(), fc.constantFrom('a', 'b')), { minLength: 1, maxLength: 3 }),
    back: cycles ? fc.option(fc.nat(), { freq: 2 }) : fc.constant(null),
  })
  return fc.array(node, { minLength: 2, maxLength: 9 }).map((specs) => {
    const edges = new Set()
    const connect = (from, to, label) => edges.add(`n${from}>n${to}${specs[from].branch ? `:${label}` : ''}`)
    const nodes = {}
    specs.forEach(({ branch, join, sources, back }, index) => {
      nodes[`n${index}`] = branch ? { type: 'branch', select_key: `pick_n${index}`, join } : { join }
      if (index > 0) for (const [source, label] of sources) connect(source % index, index, label)
      if (branch && back !== null) connect(index, back % (index + 1), 'b')
    })
    specs.forEach(({ branch }, index) => {
      for (const label of branch ? ['a', 'b'] : []) {
        if ([...edges].some((edge) => edge.startsWith(`n${index}>`) && edge.endsWith(label))) continue
        nodes[`n${index}${label}`] = {}
        edges.add(`n${index}>n${index}${label}:${label}`)
      }
    })
    return workflow(nodes, [...edges])
  })
}

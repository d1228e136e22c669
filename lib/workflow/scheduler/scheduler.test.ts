import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { installPlugins } from '@/lib/ops/plugins'
import { randomWorkflows, simulate, workflow } from '@/test/workflows'
import { buildGraph } from '../graph'
import { validate } from '../validate/validate'
import { joinOutputs } from './join'
import { stepError } from './step'

installPlugins()

const branch = (select_key) => ({ type: 'branch', select_key })
const diamond = (end) =>
  workflow({ check: branch('found'), deep: { values: { arm: 'deep' } }, none: {}, after_none: {}, end }, [
    'check>deep:true',
    'check>none:false',
    'none>after_none',
    'deep>end',
    'after_none>end',
  ])
const fork = (left, right, merge = {}) =>
  workflow({ start: { values: { verdict: 'unknown' } }, a: left, b: right, merge }, [
    'start>a',
    'start>b',
    'a>merge',
    'b>merge',
  ])

it('matches a whole number to a label written as Python prints a float', () => {
  const ran = (score, edges) =>
    simulate(workflow({ pick: branch('score'), a: {}, b: {} }, edges), { input: { score } }).ran
  expect(ran(2, ['pick>a:2.0', 'pick>b'])).toEqual(['pick', 'a'])
  expect(ran(2, ['pick>a:2.0', 'pick>b:2'])).toEqual(['pick', 'b'])
  expect(ran('2', ['pick>a:2.0', 'pick>b'])).toEqual(['pick', 'b'])
})

describe('a path with no value', () => {
  const input = { scan: { hosts: [{ infected: true }] } }
  const branching = (path) =>
    simulate(workflow({ pick: branch(path), block: {}, clear: {} }, ['pick>block:true', 'pick>clear']), {
      input,
    })
  const mapping = (path, edges = []) => {
    const definition = workflow({ a: {}, b: {}, ...(edges.length > 0 && { c: {} }) }, ['a>b', ...edges])
    definition.edges[0].mapping = { found: path }
    return simulate(definition, { input })
  }

  it.each(['scan.hosts.0.infcted', 'scan.hosts.0.malware', 'scan.hosts.infected', '$.Scan.hosts', 'found'])(
    'fails a branch or an edge where nothing writes %s, unless it is optional',
    (path) => {
      for (const run of [branching, mapping]) {
        expect(run(path).ending.error).toMatchObject({
          code: 'missing-value',
          message: expect.stringContaining(`write “${path}?”`),
        })
      }
      expect(branching(`${path}?`).ran).toEqual(['pick', 'clear'])
      expect(mapping(`${path}?`).inputsOf('b')).toEqual({})
      expect(mapping(path, ['b>c:error']).ending.status).toBe('succeeded')
    },
  )

  it('is otherwise absent, as is what an arm that was not taken writes', () => {
    expect(branching('scan.hosts.0.infected?').ran).toEqual(['pick', 'block'])
    expect(branching('scan.hosts.1.infected').ran).toEqual(['pick', 'clear'])
    const nodes = { pick: branch('side'), a: { values: { arm_a: 1 } }, b: { values: { arm_b: 1 } } }
    const edges = ['pick>a:a', 'pick>b:b', 'a>after', 'b>after', 'after>end']
    const arms = workflow({ ...nodes, after: branch('arm_a'), end: {} }, edges)
    expect(simulate(arms, { input: { side: 'b' } }).ending.status).toBe('succeeded')
  })

  const ask = { type: 'ask', fields: [{ key: 'ok', type: 'flag' }] }
  const code = {
    type: 'python',
    code: 'for host in x:\n  r["hit"] = 1\noutputs["r"] = r\noutputs.update({k: 1 for k in ["late"]})',
  }
  it.each([
    ['q.values.ok', true],
    ['q.ok', false],
    ['ok', false],
    ['r.hit', true],
    ['r.host', false],
    ['late', true],
    ['early', false],
    ['given', true],
    ['nil.anything', true],
    ['kept.ok', true],
    ['match.counts.affected', true],
    ['match.total', false],
  ])('takes the default arm on %s: %s', (path, passes) => {
    const definition = workflow(
      {
        q: ask,
        code,
        keep: { values: { kept: '{{ q.values }}' } },
        read: { type: 'tool', tool_name: 'triage.match_assets', output_key: 'match' },
        pick: branch(path),
        rest: {},
      },
      ['q>code', 'code>pick', 'pick>rest'],
      { inputs: [{ key: 'given' }] },
    )
    const work = () => ({ outputs: { q: { values: {} }, r: {}, kept: {}, match: {}, nil: null } })
    expect(simulate(definition, { work }).ran.includes('rest')).toBe(passes)
  })
})

describe('joins', () => {
  it('runs a join after a branch once, and skips the other arm all the way down', () => {
    const { ran, skipped, ending } = simulate(diamond({ values: { done: 1 } }), { input: { found: true } })
    expect(ran).toEqual(['check', 'deep', 'end'])
    expect(skipped).toEqual(['none', 'after_none'])
    expect(ending).toMatchObject({ status: 'succeeded', output: { done: 1 } })
  })

  it('fails a half-filled "all" join instead of hanging', () => {
    const { ending } = simulate(diamond({ join: true }), { input: { found: true } })
    expect(ending.error).toMatchObject({ code: 'join-can-stall', nodeId: 'end' })
    expect(ending.error.message).toContain('after_none')
  })

  it('runs an "any" join on the first arm, and still finishes the other', () => {
    const pick = (ready) =>
      Math.max(
        0,
        ready.findIndex(({ nodeId }) => nodeId === 'merge'),
      )
    const run = simulate(fork({ values: { a: 1 } }, { values: { b: 1 } }, { join: 'any' }), { pick })
    expect(run.ran).toEqual(['start', 'a', 'b', 'merge'])
    expect(run.inputsOf('merge')).toEqual({ verdict: 'unknown', a: 1 })
  })
})

describe('merging', () => {
  it('lets a written value beat an inherited one, whichever arm wrote it', () => {
    const writer = { values: { verdict: 'compromised' } }
    expect(simulate(fork(writer, {})).inputsOf('merge').verdict).toBe('compromised')
    expect(simulate(fork({}, writer, { join_conflict: 'error' })).inputsOf('merge').verdict).toBe(
      'compromised',
    )
  })

  it('knows what is upstream even when a mapping dropped the older value', () => {
    const definition = fork({ values: { verdict: 'compromised' } }, {})
    definition.edges[0].mapping = { other: 'nothing?' }
    definition.edges[3].mapping = { verdict: '$.verdict' }
    expect(simulate(definition).inputsOf('merge')).toEqual({ verdict: 'compromised' })
  })

  it('counts a constant on an edge as a write, without leaking it to the other arm', () => {
    const definition = fork({}, {})
    definition.edges[0].const = { verdict: 'fixed' }
    const run = simulate(definition)
    expect([run.inputsOf('b').verdict, run.inputsOf('merge').verdict]).toEqual(['unknown', 'fixed'])
  })

  const [a, b] = [{ values: { who: 'a', same: [1] } }, { values: { who: 'b', same: [1] } }]
  const python = (code) => ({ type: 'python', code })
  const reader = { values: { seen: '{{ who }}' } }

  it('gives independent writes to the later source id, or always fails, when told to', () => {
    const told = fork(a, b, { ...reader, join_conflict: 'overwrite' })
    expect(simulate(told, { pick: (ready) => ready.length - 1 }).ending.status).toBe('succeeded')
    expect(simulate(told).inputsOf('merge').who).toBe('b')
    expect(simulate(fork(a, b, { join_conflict: 'error' })).ending.error).toMatchObject({
      code: 'join-conflict',
      message: expect.stringContaining('“a”, “b” wrote different values to “who” in'),
    })
  })

  it.each([
    [true, reader],
    [true, { values: { all: '{{ inputs | tojson }}' } }],
    [true, branch('who')],
    [true, python('print(inputs.get("who"))')],
    [true, python('print(dict(inputs))')],
    [true, python('print(inputs["w" + "ho"])')],
    [true, { type: 'javascript', code: 'const { same, ...rest } = inputs' }],
    [true, { type: 'logic', description: 'Decide' }],
    [true, { type: 'tool', tool_name: 'mcp.siem.search' }],
    [true, { type: 'subworkflow', workflow_id: 'w' }],
    [true, {}, { mapping: { other: 'who' } }],
    [true, reader, {}, python('if x: outputs["who"] = 1')],
    [false, { values: { seen: '{{ same }}' } }],
    [false, python('print(inputs["same"], get_path("same.0"))')],
    [false, { type: 'javascript', code: 'const { same } = inputs; inputs.same' }],
    [false, { type: 'subworkflow', workflow_id: 'w', inputs_mapping: { same: 'same' } }],
    [false, reader, { mapping: { same: 'same' } }],
    [false, reader, { const: { who: 'c' } }],
    [false, reader, {}, { values: { who: 'c' } }],
    [false, reader, {}, { join_mode: 'namespace' }],
  ])(
    'fails a join only if the lost value may be read later: %s for %j %j %j',
    (fails, later, edge = {}, merge = {}) => {
      const edges = ['s>a', 's>b', 'a>merge', 'b>merge', { from: 'merge', to: 'later', ...edge }]
      const { error } = simulate(workflow({ s: {}, a, b, merge, later }, edges)).ending
      expect(error && [error.code, error.nodeId]).toEqual(fails ? ['join-conflict', 'merge'] : undefined)
    },
  )

  it('fails a run whose last nodes differ on a key, unless one may overwrite', () => {
    const ends = (other) => workflow({ s: {}, a, b: other }, ['s>a', 's>b'])
    expect(simulate(ends(b)).ending.error).toMatchObject({ code: 'join-conflict', nodeId: 'b' })
    expect(validate(ends(b))).toMatchObject([{ code: 'arms-write-same-key', nodeId: 'b' }])
    expect(simulate(ends(a)).ending.output).toEqual(a.values)
    expect(simulate(ends({ ...b, join_conflict: 'overwrite' })).ending.output).toEqual(b.values)
  })

  it('keeps both outputs of last nodes that differ only on a default key', () => {
    const post = { type: 'http_request', method: 'POST', url: 'http://127.0.0.1/hook' }
    const ends = (other) => workflow({ s: {}, a: post, b: other }, ['s>a', 's>b'])
    const replies = (definition) =>
      joinOutputs(
        new Map(definition.nodes.slice(1).map((node) => [{ id: node.id, node }, { response: node.id }])),
      )
    expect(replies(ends(post)).output).toEqual({
      response: 'b',
      __by_source__: { a: { response: 'a' }, b: { response: 'b' } },
    })
    expect(validate(ends(post)).map(({ code }) => code)).not.toContain('arms-write-same-key')
    expect(replies(ends({ ...post, response_key: 'response' })).error.code).toBe('join-conflict')
  })

  it('adds each arm under its source id in namespace mode', () => {
    const run = simulate(fork({ values: { n: 1 } }, { values: { n: 2 } }, { join_mode: 'namespace' }))
    expect(run.inputsOf('merge').__by_source__).toEqual({
      a: { verdict: 'unknown', n: 1 },
      b: { verdict: 'unknown', n: 2 },
    })
  })

  it('maps paths, keeps null, omits what is missing, and reaches replaced inputs only in vertex mode', () => {
    const mapping = { second: 'r.list.1', nil: '$.r.nil', old: 'r.old?', length: 'r.list.length?' }
    const seen = (metadata) =>
      simulate(
        workflow(
          { a: { values: { r: { list: [1, 2], nil: null } } }, b: {} },
          [{ from: 'a', to: 'b', mapping }],
          {
            metadata,
          },
        ),
        { input: { r: { old: 'kept' } } },
      ).inputsOf('b')
    expect(seen({})).toEqual({ second: 2, nil: null })
    expect(seen({ dataflow_mode: 'Vertex-Cache' })).toEqual({ second: 2, nil: null, old: 'kept' })
  })
})

describe('failures', () => {
  it.each([
    [{}, 'missing-value'],
    [{ found: null }, 'missing-value'],
    [{ found: 'maybe' }, 'no-matching-edge'],
  ])('fails a branch on %j instead of picking an arm', (input, code) => {
    expect(simulate(diamond({}), { input }).ending.error).toMatchObject({ code, nodeId: 'check' })
  })

  it('takes an error edge only on failure, and carries the error along it', () => {
    const definition = workflow({ a: {}, next: {}, rescue: {} }, ['a>next', 'a>rescue:error'])
    const error = stepError('timeout', { en: 'Too slow.', zh: '超时。' })
    const run = simulate(definition, { work: ({ nodeId }) => (nodeId === 'a' ? { error } : undefined) })
    expect(run.skipped).toEqual(['next'])
    expect(run.inputsOf('rescue')).toEqual({ error: { code: 'timeout', message: 'Too slow.' } })
    expect(simulate(definition).skipped).toEqual(['rescue'])
  })
})

describe('loops', () => {
  const counting = workflow({ gate: branch('go'), body: {}, done: {} }, [
    'gate>body:true',
    'gate>done:false',
    'body>gate',
  ])

  it('repeats until the exit is taken, and runs what follows once', () => {
    const work = ({ nodeId, pass }) => (nodeId === 'body' ? { outputs: { go: pass < 3, pass } } : undefined)
    const run = simulate(counting, { input: { go: true }, work })
    expect(run.ran.join(' ')).toBe('gate body gate body gate body gate done')
    expect(run.inputsOf('done').pass).toBe(3)
  })

  it('starts an inner loop afresh on each pass of the outer', () => {
    const definition = workflow(
      { outer: {}, inner: {}, more: branch('more'), again: branch('again'), done: {} },
      [
        'outer>inner',
        'inner>more',
        'more>inner:true',
        'more>again:false',
        'again>outer:true',
        'again>done:false',
      ],
    )
    const work = ({ nodeId, pass }) =>
      nodeId === 'inner' ? { outputs: { more: pass % 2 === 1, again: pass < 4 } } : undefined
    expect(simulate(definition, { work }).ran.join(' ')).toBe(
      `${'outer inner more inner more again '.repeat(2)}done`,
    )
  })

  it('ends at the step limit, and names it', () => {
    const { ending, ran } = simulate(counting, { input: { go: true } })
    expect(ran).toHaveLength(10_000)
    expect(ending.error.message).toContain('10000 steps')
  })
})

describe('on random graphs', () => {
  const order = fc.infiniteStream(fc.nat())

  it('ends every run, and decides each node exactly once', () => {
    fc.assert(
      fc.property(randomWorkflows({ cycles: false }), order, (definition, numbers) => {
        const next = () => numbers.next().value
        const input = Object.fromEntries(definition.nodes.map(({ id }) => [`pick_${id}`, 'ab'[next() % 2]]))
        const { endings, steps } = simulate(definition, { input, pick: next })
        const decided = steps.map(({ nodeId }) => nodeId)
        expect(endings).toHaveLength(1)
        expect(new Set(decided).size).toBe(decided.length)
        if (endings[0].status === 'failed') expect(endings[0].error.code).toBe('join-can-stall')
        else expect(decided).toHaveLength(definition.nodes.length)
      }),
      { seed: 9704, numRuns: 1000 },
    )
  })

  it('ends every run with loops, and fires no join twice in a pass', () => {
    let repeated = 0
    fc.assert(
      fc.property(randomWorkflows({ cycles: true, joins: ['auto', 'any'] }), order, (definition, numbers) => {
        for (const node of definition.nodes) node.join_conflict = 'overwrite'
        fc.pre(validate(definition).length === 0)
        const next = () => numbers.next().value
        let budget = 30
        // Back edges are all labelled b, so answering a from some point on ends every loop.
        const picks = () =>
          Object.fromEntries(
            definition.nodes.map(({ id }) => [`pick_${id}`, budget > 0 ? 'ab'[next() % 2] : 'a']),
          )
        const work = () => {
          budget--
          return { outputs: picks() }
        }
        const { endings, steps } = simulate(definition, { input: picks(), pick: next, work })
        fc.pre(endings[0]?.error?.code !== 'too-many-steps')
        expect(endings.map(({ status }) => status)).toEqual(['succeeded'])
        const passes = (vertex) => steps.filter(({ nodeId }) => nodeId === vertex.id).length
        for (const vertex of buildGraph(definition).vertices.values()) {
          expect(passes(vertex)).toBe(vertex.loop ? passes(vertex.loop.entry) : 1)
        }
        if (steps.some(({ pass }) => pass > 1)) repeated++
      }),
      { seed: 9704, numRuns: 400 },
    )
    expect(repeated).toBeGreaterThan(50)
  })
})

it('skips down a chain of 2,000 nodes without running out of stack', () => {
  const ids = Array.from({ length: 1998 }, (_, index) => `n${index}`)
  const definition = workflow(
    { check: branch('go'), stop: {}, ...Object.fromEntries(ids.map((id) => [id, {}])) },
    ['check>stop:false', 'check>n0:true', ...ids.slice(1).map((id, index) => `n${index}>${id}`)],
  )
  expect(simulate(definition, { input: { go: false } }).skipped).toHaveLength(1998)
})

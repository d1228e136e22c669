import fc from 'fast-check'
import { expect, test } from 'vitest'
import { freeName } from '@/lib/workflow/free-name'
import { useDatabase } from '@/test/database'
import { twoEditors } from '@/test/editors'

useDatabase()

// Ids and keys change, so each node and answer field carries a `tag`, and each typed text is unique.

const field = (key, tag) => ({ key, type: 'text', tag })
const question = (id, tag) => ({ id, type: 'ask', tag, fields: [field('one', 'one'), field('two', 'two')] })
const FILE = {
  start: 'a',
  nodes: [question('a', 'A'), question('ask', 'B')],
  edges: [{ from: 'a', to: 'ask' }],
}
const textsIn = (value) => JSON.stringify(value ?? null).match(/typed\d+!/g) ?? []
const tagOf = ({ nodes }, id) => nodes.find((node) => node.id === id)?.tag

function textsAt({ nodes }, { tag, fieldTag, key }) {
  return nodes
    .filter((node) => node.tag === tag)
    .flatMap((node) => (fieldTag ? node.fields.filter((each) => each.tag === fieldTag) : node))
    .map((owner) => owner[key])
}

/** The operations of a gesture on what the person sees, and where its text is meant to go. */
function gesture(kind, store, pick, text) {
  const { definition } = store.getState()
  const { id, tag, fields } = definition.nodes[pick % definition.nodes.length]
  const update = (set) => [{ op: 'update_node', id, set }]
  const ids = store.takenIds()
  const index = pick % fields.length
  if (kind === 'name' || kind === 'prompt')
    return { ops: update({ [kind]: text }), meant: { tag, key: kind } }
  if (kind === 'label') {
    const ops = update({ fields: fields.with(index, { ...fields[index], label: text }) })
    return { ops, meant: { tag, fieldTag: fields[index].tag, key: 'label' } }
  }
  const fresh = text.replace('typed', 'tag')
  if (kind === 'field') {
    const added = { ...field(freeName('text', new Set(fields.map(({ key }) => key))), fresh), label: text }
    return { ops: update({ fields: [...fields, added] }), meant: { tag, fieldTag: fresh, key: 'label' } }
  }
  if (kind === 'add') {
    const node = { ...question(freeName('ask', ids), fresh), prompt: text }
    const ops = [
      { op: 'move_node', id, position: { x: 0, y: pick } },
      { op: 'add_node', node },
      { op: 'add_edge', edge: { from: id, to: node.id } },
    ]
    return { ops, meant: { tag: fresh, key: 'prompt' }, wire: `${tag}>${fresh}` }
  }
  if (kind === 'drag') return { ops: [{ op: 'move_node', id, position: { x: pick + 1, y: 0 } }] }
  if (kind === 'rename')
    return { ops: [{ op: 'rename_node', id, to: freeName(pick % 2 ? 'ask' : 'a', ids) }] }
  return { ops: definition.nodes.length > 1 ? [{ op: 'remove_node', id }] : [] }
}

const GESTURES = ['name', 'prompt', 'label', 'label', 'field', 'add', 'add', 'drag', 'rename', 'remove']
const OTHERS = ['sync', 'sync', 'sync', 'undo', 'redo', 'down', 'mute', 'up', 'reload', 'decide']
const script = fc.array(
  fc.tuple(fc.constantFrom('wang', 'li'), fc.constantFrom(...GESTURES, ...OTHERS), fc.nat(5)),
  {
    minLength: 8,
    maxLength: 24,
    size: 'max',
  },
)

test('whatever two editors do, each text is stored where it was meant or is before its author, and both converge', async () => {
  await fc.assert(
    fc.asyncProperty(script, async (steps) => {
      const { stored, ...editors } = await twoEditors(FILE)
      const typed = new Map()
      const wires = new Set(['A>B'])
      const shown = (who) => editors[who].getState().definition
      /** A text is only given up by someone who sees it go. */
      const giveUp = (texts) => texts.forEach((text) => void typed.delete(text))
      function onScreen(who, act) {
        const before = textsIn(shown(who))
        const result = act(editors[who])
        giveUp(before.filter((text) => !textsIn(shown(who)).includes(text)))
        return result
      }
      async function decide(who, side) {
        const [clash] = editors[who].getState().clashes
        if (!clash) return
        giveUp(textsIn(clash.differences.map((each) => each[side === 'mine' ? 'theirs' : 'mine'])))
        await editors[who].decide(clash.id, side)
      }
      async function check() {
        const definition = await stored()
        for (const [text, { who, meant }] of typed) {
          const places = [definition, ...(editors[who].getState().unsaved > 0 ? [shown(who)] : [])]
          expect(
            places.flatMap((place) => textsAt(place, meant)),
            `${text} by ${who}`,
          ).toContain(text)
        }
        for (const { from, to } of definition.edges)
          expect(wires).toContain(`${tagOf(definition, from)}>${tagOf(definition, to)}`)
        // A node that is deleted and comes back changed cannot be told from a new one, so both may be kept.
        if (!steps.some(([, kind]) => kind === 'remove' || kind === 'undo'))
          expect(new Set(definition.nodes.map(({ tag }) => tag)).size).toBe(definition.nodes.length)
      }

      for (const [count, [who, kind, pick]] of steps.entries()) {
        const store = editors[who]
        if (GESTURES.includes(kind)) {
          if (shown(who).nodes.length === 0) continue
          const text = `typed${count}!`
          const { ops, meant, wire } = gesture(kind, store, pick, text)
          const refusal = onScreen(who, () => store.edit(ops))
          if (!refusal && meant) typed.set(text, { who, meant })
          wires.add(wire)
        } else if (kind === 'undo' || kind === 'redo') onScreen(who, () => store.step(kind))
        else if (kind === 'sync') await store.sync()
        else if (kind === 'reload') editors[who] = await store.reload()
        else if (kind === 'decide') await decide(who, pick % 2 ? 'mine' : 'theirs')
        else store.browser.line = kind
      }
      for (const who of ['li', 'wang', 'li']) {
        editors[who].browser.line = 'up'
        await editors[who].sync()
      }
      await check()
      for (const who of ['wang', 'li', 'wang', 'li']) {
        await editors[who].sync()
        for (const _ of editors[who].getState().clashes)
          await decide(who, steps.length % 2 ? 'mine' : 'theirs')
      }
      await check()
      for (const who of ['wang', 'li'])
        expect([editors[who].getState().unsaved, shown(who)]).toEqual([0, await stored()])
    }),
    { seed: 3, numRuns: 60 },
  )
}, 120_000)

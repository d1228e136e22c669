import { expect, it } from 'vitest'
import { workflow } from '@/test/workflows'
import { flocksDifferences } from './flocks-differences'
import { readImported } from './flocks-import'

const python = (code) => ({ type: 'python', code })
const mapping = { a: 'scan.infected', b: 'scan.os', c: 'scan.infcted', d: 'limit', e: 'nothing' }
const file = workflow(
  {
    s: python('outputs["scan"] = {"infected": inputs.get("limit", 1)}'),
    a: python('outputs["who"] = "a"'),
    b: python('outputs["who"] = "b"'),
    end: python('print(inputs)'),
  },
  [{ from: 's', to: 'a', mapping }, 's>b', 'a>end', 'b>end'],
)

it('writes out the defaults that a Flocks file counts on, once, and says so', () => {
  const imported = readImported(file)
  expect(imported.nodes.filter((node) => node.join_conflict === 'overwrite')).toMatchObject([{ id: 'end' }])
  expect(imported.edges[0].mapping).toEqual({ ...mapping, b: 'scan.os?', d: 'limit?' })
  expect(readImported(imported)).toEqual(imported)
  const notes = Object.fromEntries(flocksDifferences(imported).map(({ code, nodeIds }) => [code, nodeIds]))
  expect(notes).toMatchObject({ 'overwrite-kept': ['end'], 'unknown-name-fails': ['s'] })
})

it('leaves alone a file that Flocks cannot have written', () => {
  for (const own of [
    { ...file, formatVersion: 1 },
    { ...file, nodes: [...file.nodes, { id: 'n', type: 'set' }] },
  ])
    expect(readImported(own)).toEqual(own)
})

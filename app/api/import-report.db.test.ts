import { expect, it } from 'vitest'
import { ok, setUpApi } from '@/test/api-client'
import { useDatabase } from '@/test/database'
import { lacksPrograms } from '@/test/programs'
import { workflow } from '@/test/workflows'

useDatabase()
setUpApi()

const store = (...given) => ok('POST /workflows', { json: workflow(...given) })

it('warns of the workflows and secrets that a file names and this installation lacks', async () => {
  const draft = await store({ a: {} })
  const nodes = {
    absent: { type: 'subworkflow', workflow_id: 'nowhere' },
    unpublished: { type: 'subworkflow', workflow_id: draft.id },
    request: {
      type: 'http_request',
      method: 'GET',
      url: 'https://example.test',
      headers: { key: '{{ secrets.SIEM }}' },
    },
  }
  const warnings = async () =>
    (await store(nodes, ['absent>unpublished', 'unpublished>request'])).problems
      .map(({ code, nodeId }) => `${nodeId} ${code}`)
      .sort()
  expect(await warnings()).toEqual([
    'absent workflow-not-set-up',
    'request secret-not-set-up',
    'unpublished workflow-not-set-up',
  ])
  await ok(`POST /workflows/${draft.id}/publish`)
  expect(await warnings()).toEqual(['absent workflow-not-set-up', 'request secret-not-set-up'])
})

it.skipIf(lacksPrograms('python3', 'bwrap'))(
  'lists missing Python modules and unsupported triggers',
  async () => {
    const nodes = {
      a: { type: 'python', code: 'import json, msvcrt, flocks.config' },
      b: { type: 'python', code: 'from no_such_package import x' },
    }
    const { notes } = await store(nodes, ['a>b'], { triggers: [{ type: 'kafka' }] })
    expect(notes[0]).toMatchObject({
      code: 'python-module-missing',
      nodeIds: ['b'],
      message: expect.stringContaining('lacks “no_such_package”.'),
    })
    expect(notes.map(({ code }) => code)).toEqual(
      expect.arrayContaining(['timeout-fails', 'trigger-unsupported']),
    )
  },
)

it('says nothing about Flocks for a file of our own', async () => {
  expect((await store({ a: {} }, [], { formatVersion: 1 })).notes).toEqual([])
})

it('knows a published workflow by the id in its file', async () => {
  const { id } = await store({ a: {} }, [], { id: 'enrich_ip' })
  await ok(`POST /workflows/${id}/publish`)
  expect((await store({ call: { type: 'subworkflow', workflow_id: 'enrich_ip' } })).problems).toEqual([])
})

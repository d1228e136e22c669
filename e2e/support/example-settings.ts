import { readFileSync } from 'node:fs'
import type { SessionApi } from './session-api'

const ALERT_TRIAGE = new URL('../../lib/engine/library/built-in/alert-triage.json', import.meta.url)
const SKILL = '---\nname: backups\ndescription: Checks backups\n---\nSee the [list](list.md).'

export interface ExampleSettings {
  workflowId: string
  failedRunId: string
  conversationId: string
}

/** Gives the editor's and the admin's pages something to show. The model at `modelUrl` is asked once. */
export async function addExampleSettings(
  { send, upload }: SessionApi,
  modelUrl: string,
): Promise<ExampleSettings> {
  const { id: workflowId } = await send('POST', '/workflows', JSON.parse(readFileSync(ALERT_TRIAGE, 'utf8')))
  const workflow = `/workflows/${workflowId}`
  await send('POST', `${workflow}/publish`, {})
  const ops = [{ op: 'update_node', id: 'normalise', set: { name: 'Tidy the alert' } }]
  await send('POST', `${workflow}/edits`, { baseRevision: 1, ops })
  const failed = await send('POST', '/runs?wait=60', {
    workflowId: 'vuln-triage',
    input: { text: 'CVE-26-1' },
  })

  await send('PUT', '/secrets/siem_key', { value: 'an example value', hosts: ['siem.example.test'] })
  await send('PUT', '/rules', { text: 'Answer briefly.', baseVersion: 0 })
  await upload('/skills', { name: 'SKILL.md', text: SKILL })
  await send('PUT', '/mcp-servers/siem', { connection: { transport: 'http', url: modelUrl } })
  await send('POST', '/models', { provider: 'openai-compatible', model: 'qwen3.6-plus', baseUrl: modelUrl })
  const { id: conversationId } = await send('POST', '/conversations', {})
  await send('POST', `/conversations/${conversationId}/turns`, { text: 'What is open?' })
  return { workflowId, failedRunId: failed.id, conversationId }
}

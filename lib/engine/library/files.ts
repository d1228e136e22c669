import { decodeText } from '@/lib/base/decode-text'
import { AppError, isAppError } from '@/lib/base/errors'
import { slugOf } from '@/lib/base/file-name'
import { parseJsonFile } from '@/lib/base/json-file'
import { formatBytes, LIMITS } from '@/lib/base/limits'
import { type Actor, COMMAND_LINE, requireRole } from '@/lib/platform/accounts/roles'
import type { Definition } from '@/lib/workflow/definition'
import { readImported } from '@/lib/workflow/flocks-import'
import { nameOf } from '@/lib/workflow/translations'
import type { Setup } from '@/lib/workflow/validate/setup'
import { withoutInlineKeys } from './file-triggers'
import { definitionFor } from './fixed-input'
import { getRevision } from './history'
import { createWorkflow, getDraft, type StoredWorkflow } from './workflows'

/** Room for the largest workflow when it is indented. */
export const WORKFLOW_FILE_BYTES = 3 * LIMITS.workflowBytes

/** Stores a file as a new draft, whole or not at all. */
export async function importWorkflow(
  actor: Actor,
  { name, content }: { name: string; content: string | Uint8Array },
  setup?: Setup,
): Promise<StoredWorkflow> {
  requireRole(actor, 'editor')
  const summary = { en: `Imported from ${name}`, zh: `从 ${name} 导入` }
  return createWorkflow(actor, readFile(name, content), setup, summary)
}

/** The newest revision, or another, as a file that imports as the same definition. */
export async function exportWorkflow(
  id: string,
  revision?: number,
  reader: Actor = COMMAND_LINE,
): Promise<{ fileName: string; bytes: Uint8Array }> {
  const stored = await (revision === undefined ? getDraft(id) : getRevision(id, revision))
  // A revision from an earlier release may hold a key.
  const definition = definitionFor(reader, withoutInlineKeys(stored.definition))
  const indented = Buffer.from(`${JSON.stringify(definition, null, 2)}\n`)
  return {
    fileName: `${slugOf(nameOf(definition).en).toLowerCase() || 'workflow'}.json`,
    bytes: indented.length <= WORKFLOW_FILE_BYTES ? indented : Buffer.from(JSON.stringify(definition)),
  }
}

function readFile(name: string, content: string | Uint8Array): Definition {
  const bytes = Buffer.byteLength(content)
  if (bytes > WORKFLOW_FILE_BYTES) {
    const [size, limit] = [formatBytes(bytes), formatBytes(LIMITS.workflowBytes)]
    throw new AppError('workflow-too-large', {
      en: `${name} takes ${size}; the limit for a workflow is ${limit}, not counting indentation.`,
      zh: `${name} 大小为 ${size}，工作流的上限为 ${limit}（不计缩进）。`,
    })
  }
  const file = parseJsonFile(typeof content === 'string' ? content : decodeText(content), name)
  try {
    return readImported(file)
  } catch (error) {
    if (!isAppError(error)) throw error
    throw new AppError(
      error.code,
      { en: `${name} was not imported. ${error.phrase.en}`, zh: `${name} 未导入。${error.phrase.zh}` },
      { kind: error.kind },
    )
  }
}

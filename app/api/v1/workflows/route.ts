import { readFile } from 'node:fs/promises'
import { jsonBody, withUpload } from '@/app/api/_shared/body'
import { readQuery } from '@/app/api/_shared/query'
import { QUERIES } from '@/app/api/_shared/requests'
import { route } from '@/app/api/_shared/route'
import { importWorkflow, WORKFLOW_FILE_BYTES } from '@/lib/engine/library/files'
import { importNotes } from '@/lib/engine/library/import-notes'
import { listWorkflows } from '@/lib/engine/library/list'
import { createWorkflow } from '@/lib/engine/library/workflows'
import { currentSetup } from '@/lib/engine/tools/setup'
import { requireRole } from '@/lib/platform/accounts/roles'
import { readImported } from '@/lib/workflow/flocks-import'

export const GET = route<object>(({ query }) => listWorkflows(readQuery(query, QUERIES.workflows)))

export const POST = route<object>(async ({ actor, request }) => {
  // Before the body is read, so that an analyst is told of the role and not of faults in the file.
  requireRole(actor, 'editor')
  const setup = await currentSetup()
  const stored = /^multipart\//i.test(request.headers.get('content-type') ?? '')
    ? await withUpload(request, WORKFLOW_FILE_BYTES, async ({ path, name }) =>
        importWorkflow(actor, { name, content: await readFile(path) }, setup),
      )
    : await createWorkflow(actor, readImported(await jsonBody(request)), setup)
  return { ...stored, notes: await importNotes(stored.definition) }
})

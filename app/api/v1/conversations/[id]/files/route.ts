import { readFile } from 'node:fs/promises'
import { withUpload } from '@/app/api/_shared/body'
import { route } from '@/app/api/_shared/route'
import { addFile } from '@/lib/assistant/conversation/files'
import { NOTICE_LIMITS } from '@/lib/evidence/notices/text/refusals'

export const POST = route(({ actor, params, request }) =>
  withUpload(request, NOTICE_LIMITS.fileBytes, async ({ path, name }) =>
    addFile(actor, params.id, { name, bytes: await readFile(path) }),
  ),
)

import { readFile } from 'node:fs/promises'
import { withUpload } from '@/app/api/_shared/body'
import { route } from '@/app/api/_shared/route'
import { NOTICE_LIMITS } from '@/lib/evidence/notices/text/refusals'
import { addNotice } from '@/lib/triage/notices/notices'

export const POST = route<object>(({ actor, request }) =>
  withUpload(request, NOTICE_LIMITS.fileBytes, async ({ path, name }) =>
    addNotice(actor, { fileName: name, bytes: await readFile(path) }),
  ),
)

import { readFile } from 'node:fs/promises'
import { withUpload } from '@/app/api/_shared/body'
import { route } from '@/app/api/_shared/route'
import { LIMITS } from '@/lib/base/limits'
import { addAttachment } from '@/lib/engine/questions/attachments'

export const POST = route(({ actor, params, request }) =>
  withUpload(request, LIMITS.uploadBytes, async ({ path, name }) =>
    addAttachment(actor, params.id, { name, bytes: await readFile(path) }),
  ),
)

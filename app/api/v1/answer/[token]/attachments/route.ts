import { readFile } from 'node:fs/promises'
import { withUpload } from '@/app/api/_shared/body'
import { linkRoute } from '@/app/api/_shared/link-route'
import { uploadThroughLink } from '@/lib/triage/inbox/through-link'

export const POST = linkRoute((token, request) =>
  uploadThroughLink(token, (limit) =>
    withUpload(request, limit, async ({ path, name }) => ({ name, bytes: await readFile(path) })),
  ),
)

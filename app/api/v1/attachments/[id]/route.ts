import { download } from '@/app/api/_shared/download'
import { route } from '@/app/api/_shared/route'
import { getAttachment } from '@/lib/engine/questions/attachments'

export const GET = route(async ({ params }) =>
  download(await getAttachment(params.id), 'application/octet-stream'),
)

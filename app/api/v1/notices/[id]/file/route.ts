import { download } from '@/app/api/_shared/download'
import { route } from '@/app/api/_shared/route'
import { getNoticeFile } from '@/lib/triage/notices/notices'

export const GET = route(async ({ params }) =>
  download(await getNoticeFile(params.id), 'application/octet-stream'),
)

import { download, PDF } from '@/app/api/_shared/download'
import { route } from '@/app/api/_shared/route'
import { editionFile } from '@/lib/report/editions/view'
import { toPdf } from '@/lib/report/files/pdf'

export const GET = route(async ({ params }) => download(await toPdf(await editionFile(params.id)), PDF))

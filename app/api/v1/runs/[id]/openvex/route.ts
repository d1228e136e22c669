import { download } from '@/app/api/_shared/download'
import { route } from '@/app/api/_shared/route'
import { exportOpenVex } from '@/lib/triage/cases/exchange'

export const GET = route(async ({ params }) => download(await exportOpenVex(params.id), 'application/json'))

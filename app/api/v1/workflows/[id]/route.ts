import { route } from '@/app/api/_shared/route'
import { getWorkflow } from '@/lib/library/workflows'

export const GET = route(({ params }) => getWorkflow(params.id))

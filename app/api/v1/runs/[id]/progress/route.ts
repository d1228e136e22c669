import { route } from '@/app/api/_shared/route'
import { getProgress } from '@/lib/engine/runs/get-run'

export const GET = route(({ params }) => getProgress(params.id))

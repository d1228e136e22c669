import { route } from '@/app/api/_shared/route'
import { getProgress } from '@/lib/engine/runs/read/progress'

export const GET = route(({ params }) => getProgress(params.id))

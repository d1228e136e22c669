import { type Outcome, outcomeOfReply, UNREACHABLE } from './outcome'

/** Uses XMLHttpRequest because `fetch` cannot report how much has been sent. */
export function upload<Value>(
  url: string,
  file: File,
  onProgress: (percent: number) => void,
): Promise<Outcome<Value>> {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest()
    const body = new FormData()
    body.set('file', file)
    request.open('POST', url)
    request.responseType = 'json'
    request.upload.onprogress = ({ loaded, total }) => onProgress(Math.floor((100 * loaded) / (total || 1)))
    request.onload = () => resolve(outcomeOfReply(request.status, request.response))
    request.onerror = () => resolve(UNREACHABLE)
    onProgress(0)
    request.send(body)
  })
}

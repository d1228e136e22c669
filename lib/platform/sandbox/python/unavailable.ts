import { AppError } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/language'

const CHOOSE = {
  en: 'An admin can choose an interpreter in Settings → Code.',
  zh: '管理员可在“设置 → 代码”中选择解释器。',
}
const OR_UNCONFINED = {
  en: 'Otherwise use JavaScript nodes, or have an admin let Python run without a sandbox in Settings → Code.',
  zh: '也可改用 JavaScript 节点，或由管理员在“设置 → 代码”中允许 Python 在沙箱外运行。',
}

export function pythonMissing(): AppError {
  return new AppError('python-unavailable', {
    en: `The server has no python3 on its PATH. Install Python 3.8 or later. ${CHOOSE.en}`,
    zh: `服务器的 PATH 中没有 python3。请安装 Python 3.8 或更高版本。${CHOOSE.zh}`,
  })
}

export function notPython(program: string, cause: Phrase): AppError {
  return new AppError('python-unavailable', {
    en: `${program} does not run as Python (${cause.en}). ${CHOOSE.en}`,
    zh: `${program} 无法作为 Python 运行（${cause.zh}）。${CHOOSE.zh}`,
  })
}

export function tooOld(program: string, version: string): AppError {
  return new AppError('python-unavailable', {
    en: `${program} is Python ${version}, and 3.8 or later is needed. ${CHOOSE.en}`,
    zh: `${program} 是 Python ${version}，需要 3.8 或更高版本。${CHOOSE.zh}`,
  })
}

export function misplaced(place: string): AppError {
  return new AppError('python-unavailable', {
    en: `The interpreter is under ${place}, which the sandbox replaces. Move it, for example to /opt. ${CHOOSE.en}`,
    zh: `解释器位于 ${place} 之下，沙箱会替换该目录。请将其移至别处，如 /opt。${CHOOSE.zh}`,
  })
}

export function unsupportedSystem(): AppError {
  return new AppError('python-unavailable', {
    en: `Python's sandbox needs Linux on x86-64 or ARM64. ${OR_UNCONFINED.en}`,
    zh: `Python 沙箱需要 x86-64 或 ARM64 上的 Linux。${OR_UNCONFINED.zh}`,
  })
}

export function programMissing(program: string, packageName: string): AppError {
  return new AppError('python-unavailable', {
    en: `Python's sandbox needs ${program}, which is not on the server's PATH. Install it: “apt install ${packageName}” or “dnf install ${packageName}”. ${OR_UNCONFINED.en}`,
    zh: `Python 沙箱需要 ${program}，但服务器的 PATH 中没有。请安装：“apt install ${packageName}”或“dnf install ${packageName}”。${OR_UNCONFINED.zh}`,
  })
}

export function sandboxRefused(cause: string): AppError {
  return new AppError('python-unavailable', {
    en: `Python's sandbox did not start (${cause}). bubblewrap needs user namespaces: on Ubuntu 24.04 give it an AppArmor profile, and in Docker set seccomp, apparmor and systempaths to unconfined. docs/install.md has the steps. ${OR_UNCONFINED.en}`,
    zh: `Python 沙箱未能启动（${cause}）。bubblewrap 需要用户命名空间：在 Ubuntu 24.04 上须为其添加 AppArmor 配置；在 Docker 中须将 seccomp、apparmor 和 systempaths 设为 unconfined。步骤见 docs/install.md。${OR_UNCONFINED.zh}`,
  })
}

// TODO (part 2): the whole plugin. README.md has its specification.
export function apply(): void {}

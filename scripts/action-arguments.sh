# Sourced by the action's steps. It turns KIT_COMMAND, KIT_ARGS and KIT_DSH into the array `args`.
args=("$KIT_COMMAND")
while read -r line; do
  if [ -n "$line" ]; then args+=("$line"); fi
done <<< "${KIT_ARGS//$'\r'/}"

# A line is one path, or releases with commas or spaces between them.
releases=()
while read -r line; do
  if [ -e "$line" ]; then words=("$line"); else IFS=$' \t,' read -r -a words <<< "$line"; fi
  releases+=("${words[@]}")
done <<< "${KIT_DSH//$'\r'/}"

if [ "${#releases[@]}" -eq 1 ]; then
  export DSH_KIT_DSH="${releases[0]}"
elif [ "${#releases[@]}" -gt 1 ]; then
  args=("${args[0]}" "${releases[@]/#/--dsh=}" "${args[@]:1}")
fi

for marker in /run/reboot-required /var/run/reboot-required /run/reboot-needed; do
    [ -e "$marker" ] && exit 0
done
has() { command -v "$1" >/dev/null 2>&1; }
if has zypper; then
    zypper --quiet needs-rebooting
    case $? in 0) exit 1 ;; 102) exit 0 ;; *) exit 2 ;; esac
elif has dpkg; then
    # Debian leaves no marker unless unattended-upgrades is installed.
    booted=$(sed -n 's/^btime //p' /proc/stat)
    [ -n "$(find /boot -maxdepth 1 -name 'vmlinu[xz]-*' -newerct "@$booted" 2>/dev/null)" ] && exit 0
    exit 1
elif has needs-restarting; then
    needs-restarting -r >/dev/null
    case $? in 0) exit 1 ;; 1) exit 0 ;; *) exit 2 ;; esac
fi
echo "it has none of dpkg, needs-restarting and zypper; install one, give 'reboot_if', or set 'reboot' to always or never" >&2
exit 2

#cloud-config
# Fill in the lines under "content", and paste the whole file into the provider's "User data" or "Cloud config" box.
# For Debian 12 or newer. The guide has the steps: docs/guide/https.md
write_files:
  - path: /etc/zonekeeper/answers
    permissions: "0600"
    content: |
      # The password of the first GM, whose username is gm. Use three or more words.
      password:
      # The link from which Zonekeeper is downloaded, as a .tar.gz file.
      source:
      # Optional: a domain that points at this server. Without it, phones get the server's own address.
      name:

  - path: /usr/local/sbin/zonekeeper-install
    permissions: "0755"
    content: |
      #!/bin/sh
      # Run it again to upgrade to what the source link holds. Games are kept.
      set -eu
      source=$(sed -n 's/^source: *//p' /etc/zonekeeper/answers)
      folder=$(mktemp -d)
      trap 'rm -rf "$folder"' EXIT
      curl --fail --silent --show-error --location --retry 5 --output "$folder/source.tar.gz" "${source:?is not filled in}"
      tar --extract --file "$folder/source.tar.gz" --directory "$folder" --strip-components 1
      id zonekeeper >/dev/null 2>&1 || useradd --system --user-group --home-dir /var/lib/zonekeeper zonekeeper
      python3 -m venv /opt/zonekeeper
      /opt/zonekeeper/bin/pip install --quiet --requirement "$folder/requirements.txt"
      /opt/zonekeeper/bin/pip install --quiet --no-deps --force-reinstall "$folder"
      systemctl enable zonekeeper.service
      systemctl restart zonekeeper.service

  - path: /usr/local/bin/zonekeeper-start
    permissions: "0755"
    content: |
      #!/bin/sh
      set -eu
      answer() { sed -n "s/^$1: *//; T; s/[[:space:]]*\$//p" "$CREDENTIALS_DIRECTORY/answers"; }
      name=$(answer name)
      # The address that this machine would send from. Asking for a route sends nothing.
      own() { ip -oneline route get "$1" 2>/dev/null | sed -n 's/.* src \([^ ]*\).*/\1/p' | grep .; }
      name=${name:-$(own 192.0.2.1 || own 2001:db8::1)}
      ZONEKEEPER_FIRST_PASSWORD=$(answer password) exec /opt/zonekeeper/bin/zonekeeper serve --public "$name"

  - path: /etc/systemd/system/zonekeeper.service
    content: |
      [Unit]
      Description=Zonekeeper
      Wants=network-online.target
      After=network-online.target

      [Service]
      ExecStart=/usr/local/bin/zonekeeper-start
      Restart=always
      RestartSec=10
      LimitNOFILE=65536
      User=zonekeeper
      AmbientCapabilities=CAP_NET_BIND_SERVICE
      LoadCredential=answers:/etc/zonekeeper/answers
      Environment=ZONEKEEPER_DATA_DIR=/var/lib/zonekeeper PYTHONUNBUFFERED=1
      EnvironmentFile=-/etc/zonekeeper/zonekeeper.env
      StateDirectory=zonekeeper
      StateDirectoryMode=0700
      NoNewPrivileges=yes
      PrivateTmp=yes
      ProtectHome=yes
      ProtectSystem=strict

      [Install]
      WantedBy=multi-user.target

package_update: true
packages: [ca-certificates, curl, iproute2, python3-venv]
runcmd:
  - [/usr/local/sbin/zonekeeper-install]

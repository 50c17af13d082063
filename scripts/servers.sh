# Sourced by scripts/test. Starts real servers on loopback, in a folder that goes when the shell ends.

servers=$(mktemp -d)
chmod 755 "$servers"
trap 'stop_servers' EXIT

stop_servers() {
  local pid_file
  for pid_file in "$servers"/postgres/data/postmaster.pid "$servers"/*/*.pid; do
    [ ! -e "$pid_file" ] || as_root kill -INT "$(head -1 "$pid_file")" || true
  done
  sleep 1
  as_root rm -rf "$servers"
}

free_port() {
  /usr/bin/python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])'
}

# Neither server runs as root.
server_user=$([ "$(id -u)" = 0 ] && echo nobody || id -un)
as_server() {
  if [ "$(id -u)" = 0 ]; then runuser -u nobody -- "$@"; else "$@"; fi
}

server_folder() {
  install -d -o "$server_user" "$servers/$1"
}

# An authority that nothing trusts unless told to, and its certificate for localhost.
make_certificates() {
  local key=(-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2)
  openssl req -x509 "${key[@]}" -subj "/CN=Belay test authority" -addext subjectAltName=DNS:localhost \
    -keyout "$servers/ca.key" -out "$servers/ca.pem"
  openssl req -x509 "${key[@]}" -subj /CN=localhost -CA "$servers/ca.pem" -CAkey "$servers/ca.key" \
    -addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE \
    -keyout "$servers/server.key" -out "$servers/server.pem"
  chown "$server_user" "$servers"/*.key
} 2>/dev/null

start_postgres() {
  local folder="$servers/postgres" port programs
  port=$(free_port)
  programs=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -1)
  server_folder postgres
  echo 'p@ss w/rd' >"$folder/password"
  (
    cd "$folder"
    as_server "$programs/initdb" --no-sync --locale=C --encoding=UTF8 --auth=scram-sha-256 --username=tester \
      --pwfile=password data
    as_server "$programs/pg_ctl" --wait --log=log --pgdata=data start --options="-h 127.0.0.1 -p $port -k '' -F \
      -c ssl=on -c ssl_cert_file=$servers/server.pem -c ssl_key_file=$servers/server.key"
  ) >/dev/null
  export BELAY_TEST_POSTGRES_PORT=$port
}

make_certificates
start_postgres
export BELAY_TEST_SERVERS=$servers

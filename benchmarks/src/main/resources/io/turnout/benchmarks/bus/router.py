"""VOLTTRON's router, without the platform's agents or its tracking. Arguments: the address, and curve or plain."""
import sys

from volttron.platform.keystore import KeyStore
from volttron.platform.main import Router
from volttron.platform.vip.servicepeer import ServicePeerNotifier
from volttron.platform.vip.socket import decode_key

address, mechanism = sys.argv[1:3]
store = KeyStore()
keys = {"secretkey": decode_key(store.secret), "publickey": decode_key(store.public)} if mechanism == "curve" else {}
router = Router(address, default_user_id="vip.service", service_notifier=ServicePeerNotifier(), **keys)
router.start()
print("ready")
while True:
    router.poll_sockets()

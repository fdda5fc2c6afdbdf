- name: therapy
  setting: a counselling practice
  rooms: [therapy room, waiting room, group room, staff room]
  things: [journal, worksheet, pill case, stress ball, mood chart, referral]
  places: [cabinet, tote bag, desk drawer, basket, blue folder, locker]
- name: relationships
  setting: a home that friends and couples share
  rooms: [kitchen, living room, bedroom, hallway]
  things: [ring, photo, concert ticket, bracelet, postcard, scarf]
  places: [shoebox, wardrobe, red suitcase, dresser, backpack, biscuit tin]
- name: education
  setting: a school
  rooms: [classroom, library, art room, gym]
  things: [textbook, calculator, exam paper, ruler, sticker, paintbrush]
  places: [cupboard, school bag, green tray, cubby, crate, pencil case]
- name: hci
  setting: a lab where people try out devices and home robots
  rooms: [usability lab, control room, workshop, demo room]
  things: [tablet, stylus, headset, remote, charger, sensor]
  places: [dock, toolbox, grey bin, trolley, flight case, drawer]
- name: explainable-ai
  setting: a team that audits the decisions of models
  rooms: [office, meeting room, server room, archive room]
  things: [audit report, flash drive, model card, printout, laptop, checklist]
  places: [binder, safe, briefcase, red envelope, filing cabinet, inbox]
- name: multi-agent
  setting: a warehouse where agents fetch and carry together
  rooms: [warehouse, packing room, loading room, charging room]
  things: [parcel, battery, token, scanner, pallet tag, spare wheel]
  places: [yellow bin, cart, chute, cage, rack, container]
- name: vehicles
  setting: a depot for self-driving cars
  rooms: [garage, dispatch room, showroom, repair shop]
  things: [key fob, road map, permit, dashcam, torch, tyre gauge]
  places: [glovebox, trunk, tool chest, blue locker, van, satchel]
- name: gaming
  setting: a fantasy game
  rooms: [throne room, cellar, guard room, great hall]
  things: [amulet, potion, dagger, scroll, gem, crown]
  places: [treasure chest, barrel, urn, sack, green bottle, cauldron]
- name: negotiation
  setting: talks between two firms
  rooms: [boardroom, lobby, lounge, auction room]
  things: [contract, bid, cheque, price list, sample, stamp]
  places: [portfolio, strongbox, black briefcase, envelope, bureau, pigeonhole]
- name: security
  setting: a guarded building
  rooms: [vault room, corridor, mail room, basement]
  things: [badge, keycard, passport, radio, logbook, wallet]
  places: [lockbox, duffel bag, steel cabinet, mail sack, holdall, evidence box]
- name: assistive
  setting: the home of someone who has care
  rooms: [bathroom, sunroom, dining room, porch]
  things: [hearing aid, inhaler, magnifier, alarm button, medicine, spoon]
  places: [nightstand, pouch, white bucket, fridge, hamper, sideboard]
- name: marketing
  setting: a shop and its advertising agency
  rooms: [studio, stockroom, shop, pitch room]
  things: [voucher, poster, prototype, catalogue, lipstick, mug]
  places: [display case, carton, gift bag, red box, tube, hatbox]

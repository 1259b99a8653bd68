- name: dryer follow-ups with no subject
  turns:
    - {text: "My tumble dryer runs but the clothes come out cold and wet", channel: chat, after: 0, issue: A}
    - {text: "did that, it was already clean", channel: chat, after: 6, issue: A}
    - {text: "no change", channel: chat, after: 9, issue: A}
    - {text: "Still the same this morning.", channel: chat, after: 1300, issue: A}
- name: language app plan chosen by a short answer
  turns:
    - {text: "How much does the premium language course cost?", channel: chat, after: 0, issue: A}
    - {text: "the yearly one", channel: chat, after: 1, issue: A}
    - {text: "and is that with tax?", channel: chat, after: 2, issue: A}
- name: insurer chased for news
  turns:
    - {text: "I sent in a claim for a cracked windscreen last week. Has it been assessed?", channel: email, after: 0, issue: A}
    - {text: "Any news?", channel: email, after: 2800, issue: A}
    - {text: "Just chasing this again.", channel: email, after: 2900, issue: A}
    - {text: "hi yes I'm ringing to find out what's happening with my windscreen claim", channel: phone, after: 1400, issue: A}
- name: console controller drift
  turns:
    - {text: "The left stick on my controller drifts upward by itself", channel: chat, after: 0, issue: A}
    - {text: "where do I find that setting?", channel: chat, after: 3, issue: A}
    - {text: "ok done, it's a bit better but not gone", channel: chat, after: 7, issue: A}
    - {text: "what else can I try", channel: chat, after: 2, issue: A}
- name: pharmacy delivery details supplied
  turns:
    - {text: "Hello", channel: chat, after: 0, issue: A}
    - {text: "My repeat prescription hasn't been delivered", channel: chat, after: 1, issue: A}
    - {text: "It was meant to come on Monday", channel: chat, after: 2, issue: A}
    - {text: "yes, that's the one", channel: chat, after: 1, issue: A}
- name: hosting certificate warning
  turns:
    - {text: "Visitors to my site get a warning that the certificate has expired.", channel: email, after: 0, issue: A}
    - {text: "I pressed the button you mentioned and it says pending.", channel: email, after: 190, issue: A}
    - {text: "It still says that.", channel: email, after: 1100, issue: A}
- name: gym freeze with short replies
  turns:
    - {text: "Can I freeze my gym membership while I recover from knee surgery?", channel: chat, after: 0, issue: A}
    - {text: "about three months", channel: chat, after: 2, issue: A}
    - {text: "would you need a doctor's note for that?", channel: chat, after: 2, issue: A}
    - {text: "great, thanks", channel: chat, after: 1, issue: A}
- name: bank code never arrives
  turns:
    - {text: "The text with my sign-in code never arrives", channel: chat, after: 0, issue: A}
    - {text: "nothing", channel: chat, after: 4, issue: A}
    - {text: "tried again, still nothing", channel: chat, after: 5, issue: A}
    - {text: "can I talk to someone", channel: chat, after: 1, issue: A}
- name: florist message in fragments
  turns:
    - {text: "hi", channel: chat, after: 0, issue: A}
    - {text: "i sent flowers to my nan", channel: chat, after: 0, issue: A}
    - {text: "they turned up today", channel: chat, after: 0, issue: A}
    - {text: "and half of them are dead", channel: chat, after: 1, issue: A}
    - {text: "she sent me a photo", channel: chat, after: 0, issue: A}
- name: scooter ride in fragments
  turns:
    - {text: "so I parked the scooter", channel: chat, after: 0, issue: A}
    - {text: "in the proper bay", channel: chat, after: 0, issue: A}
    - {text: "but the ride never ended", channel: chat, after: 0, issue: A}
    - {text: "and now it says 43 euros", channel: chat, after: 1, issue: A}
- name: payroll export in fragments
  turns:
    - {text: "Trying to export the March payroll report", channel: chat, after: 0, issue: A}
    - {text: "as a spreadsheet", channel: chat, after: 0, issue: A}
    - {text: "it just spins", channel: chat, after: 1, issue: A}
    - {text: "Chrome on Windows if that matters", channel: chat, after: 0, issue: A}
- name: concert tickets in fragments then parking
  turns:
    - {text: "bought two tickets for saturday", channel: chat, after: 0, issue: A}
    - {text: "my friend can't come now", channel: chat, after: 0, issue: A}
    - {text: "can i put hers in someone else's name", channel: chat, after: 1, issue: A}
    - {text: "also is there parking at the arena?", channel: chat, after: 4, issue: B}
    - {text: "for a minibus", channel: chat, after: 0, issue: B}
- name: optician fragments with an order id
  turns:
    - {text: "Good afternoon", channel: chat, after: 0, issue: A}
    - {text: "it's about my new glasses", channel: chat, after: 0, issue: A}
    - {text: "order GL-20931", channel: chat, after: 0, issue: A}
    - {text: "the lenses are scratched", channel: chat, after: 1, issue: A}
    - {text: "straight out of the case", channel: chat, after: 0, issue: A}
- name: energy meter in fragments then direct debit
  turns:
    - {text: "my smart meter display", channel: chat, after: 0, issue: A}
    - {text: "the little screen in the kitchen", channel: chat, after: 0, issue: A}
    - {text: "has gone totally blank", channel: chat, after: 0, issue: A}
    - {text: "separate thing, can I move my direct debit to the 15th", channel: chat, after: 6, issue: B}
    - {text: "starting next month", channel: chat, after: 0, issue: B}
- name: takeaway angry fragments
  turns:
    - {text: "my curry just arrived", channel: chat, after: 0, issue: A}
    - {text: "no rice", channel: chat, after: 0, issue: A}
    - {text: "no naan", channel: chat, after: 0, issue: A}
    - {text: "paid for both!!", channel: chat, after: 1, issue: A}
- name: airline three easy questions
  turns:
    - {text: "How heavy can a checked bag be?", channel: chat, after: 0, issue: A}
    - {text: "Do you serve vegetarian meals on long flights?", channel: chat, after: 2, issue: B}
    - {text: "How do I reset my frequent flyer password?", channel: chat, after: 2, issue: C}
- name: streaming fault then price
  turns:
    - {text: "Subtitles are out of sync on every show", channel: chat, after: 0, issue: A}
    - {text: "It's on a Roku", channel: chat, after: 4, issue: A}
    - {text: "How much is the ad-free plan?", channel: chat, after: 5, issue: B}
    - {text: "per month I mean", channel: chat, after: 1, issue: B}
- name: two billing topics at a design tool
  turns:
    - {text: "I need a copy of my February invoice", channel: chat, after: 0, issue: A}
    - {text: "Can it show our VAT number?", channel: chat, after: 2, issue: A}
    - {text: "Do you offer a discount for nonprofits?", channel: chat, after: 3, issue: B}
    - {text: "What proof would you need?", channel: chat, after: 1, issue: B}
- name: two faults in one car app
  turns:
    - {text: "The app won't unlock my car, it times out", channel: chat, after: 0, issue: A}
    - {text: "Bluetooth is on, yes", channel: chat, after: 5, issue: A}
    - {text: "Another problem: the charging history graph shows nothing for June", channel: chat, after: 4, issue: B}
    - {text: "July is there, only June is missing", channel: chat, after: 2, issue: B}
- name: two account topics at a marketplace
  turns:
    - {text: "How do I change my seller username?", channel: chat, after: 0, issue: A}
    - {text: "How do I set up two-factor authentication?", channel: chat, after: 3, issue: B}
    - {text: "can I use an authenticator app for it?", channel: chat, after: 2, issue: B}
- name: garden centre three product questions
  turns:
    - {text: "Is the lawn feed safe for rabbits?", channel: chat, after: 0, issue: A}
    - {text: "Do your greenhouses come with a base?", channel: chat, after: 3, issue: B}
    - {text: "What are your opening hours on the bank holiday?", channel: chat, after: 2, issue: C}
- name: hotel booking then complaint
  turns:
    - {text: "Can I get a late checkout tomorrow?", channel: chat, after: 0, issue: A}
    - {text: "around 2pm", channel: chat, after: 1, issue: A}
    - {text: "I also want to complain about the barman last night, he was very rude to my wife", channel: chat, after: 4, issue: B}
    - {text: "Tall, with a beard. It was about ten o'clock.", channel: chat, after: 2, issue: B}
- name: mobile roaming then voicemail
  turns:
    - {text: "hey", channel: chat, after: 0, issue: A}
    - {text: "what does data roaming cost in Switzerland", channel: chat, after: 0, issue: A}
    - {text: "my voicemail keeps saying the mailbox is unavailable", channel: chat, after: 3, issue: B}
    - {text: "restarted it, same message", channel: chat, after: 3, issue: B}
- name: two card topics at a bank
  turns:
    - {text: "What is the daily limit for cash withdrawals?", channel: chat, after: 0, issue: A}
    - {text: "There's a payment to a jeweller on my statement that I never made", channel: chat, after: 3, issue: B}
    - {text: "£310, yesterday evening", channel: chat, after: 1, issue: B}
    - {text: "please block the card", channel: chat, after: 1, issue: B}
- name: online course certificate then refund
  turns:
    - {text: "Where do I download my certificate for the statistics course?", channel: chat, after: 0, issue: A}
    - {text: "I bought the photography course by accident and want a refund", channel: chat, after: 4, issue: B}
    - {text: "I haven't watched any of it", channel: chat, after: 1, issue: B}
- name: two delivery questions at a bookshop
  turns:
    - {text: "Do you ship to New Zealand?", channel: chat, after: 0, issue: A}
    - {text: "How long does that take?", channel: chat, after: 1, issue: A}
    - {text: "Can I trade in used textbooks with you?", channel: chat, after: 3, issue: B}
    - {text: "even with highlighting in them?", channel: chat, after: 2, issue: B}
- name: broadband drop reworded by phone
  turns:
    - {text: "My internet cuts out every evening around eight", channel: chat, after: 0, issue: A}
    - {text: "ok I'll try a different channel on the router", channel: chat, after: 8, issue: A}
    - {text: "yeah hi the connection keeps dying on us after dinner, every night, we can't watch anything", channel: phone, after: 4300, issue: A}
- name: double charge reworded by email
  turns:
    - {text: "You charged me twice for my yoga pass", channel: chat, after: 0, issue: A}
    - {text: "both on the 3rd", channel: chat, after: 2, issue: A}
    - {text: "Hello, my bank statement still lists two identical payments of £45 to your studio. When will one be returned?", channel: email, after: 3100, issue: A}
- name: lockout across three channels
  turns:
    - {text: "I can't log in to the patient portal, it rejects my password.", channel: email, after: 0, issue: A}
    - {text: "still unable to get into my portal account, the reset didn't help", channel: chat, after: 2000, issue: A}
    - {text: "I've been shut out of your website all week and I need to see my results", channel: phone, after: 2700, issue: A}
- name: leaking coffee machine reworded
  turns:
    - {text: "my coffee machine is leaking water from underneath", channel: phone, after: 0, issue: A}
    - {text: "Dear team, there is a puddle on the counter each time I make an espresso. I reseated the tank as advised.", channel: email, after: 4400, issue: A}
    - {text: "about the leaky coffee maker, do I have to send it in?", channel: chat, after: 1500, issue: A}
- name: missing parcel reworded
  turns:
    - {text: "Tracking says my trainers were delivered but there's nothing here", channel: chat, after: 0, issue: A}
    - {text: "I checked with the neighbours", channel: chat, after: 3, issue: A}
    - {text: "The running shoes I ordered never turned up, despite the courier marking them as handed over. Please send another pair.", channel: email, after: 5600, issue: A}
- name: accounting feed reworded
  turns:
    - {text: "Our bank feed stopped importing transactions on the 9th.", channel: email, after: 0, issue: A}
    - {text: "hello, none of our recent bank activity is showing up in the books, I did write in about it", channel: phone, after: 2900, issue: A}
    - {text: "reconnected the bank like you said and the new transactions still aren't coming through", channel: chat, after: 1600, issue: A}
- name: rental deposit reworded
  turns:
    - {text: "I returned the campervan last week and haven't had my deposit back", channel: phone, after: 0, issue: A}
    - {text: "I am still waiting for the £500 security hold on the camper to be released.", channel: email, after: 5000, issue: A}
    - {text: "Could you at least give me a date?", channel: email, after: 1400, issue: A}
- name: cancellation reworded then a new matter
  turns:
    - {text: "I want to cancel my wine club subscription", channel: chat, after: 0, issue: A}
    - {text: "Please confirm that my monthly wine membership has been ended, as I have heard nothing.", channel: email, after: 3000, issue: A}
    - {text: "Do you run vineyard tours in September? We would be a party of six.", channel: email, after: 2500, issue: B}
- name: same customer days later with another fault
  turns:
    - {text: "My e-reader won't connect to wifi", channel: chat, after: 0, issue: A}
    - {text: "That fixed it, thanks", channel: chat, after: 6, issue: A}
    - {text: "The cover I bought for it has split along the spine. Is it under warranty?", channel: email, after: 4200, issue: B}
    - {text: "calling about the case that's cracked down the back, can I get a new one", channel: phone, after: 1500, issue: B}
- name: landlord heating reworded and a parking permit
  turns:
    - {text: "The radiators in flat 12 have been cold since Sunday.", channel: email, after: 0, issue: A}
    - {text: "How do I apply for a resident's parking permit?", channel: chat, after: 1500, issue: B}
    - {text: "we've still got no heating in the flat and it's freezing", channel: phone, after: 2000, issue: A}
- name: train delay then a railcard days later
  turns:
    - {text: "My train to York was 70 minutes late on Friday. I would like delay compensation.", channel: email, after: 0, issue: A}
    - {text: "How do I renew my senior railcard?", channel: chat, after: 4000, issue: B}
    - {text: "can I do that online?", channel: chat, after: 2, issue: B}
    - {text: "I'm after the money I'm owed for that late York service", channel: phone, after: 1800, issue: A}
- name: back to the sofa after a password question
  turns:
    - {text: "When will my sofa be delivered?", channel: chat, after: 0, issue: A}
    - {text: "Also how do I change my password?", channel: chat, after: 3, issue: B}
    - {text: "found it, thanks", channel: chat, after: 2, issue: B}
    - {text: "Back to the sofa, will they carry it upstairs when they deliver it?", channel: chat, after: 1, issue: A}
- name: back to a crash after an invoice question
  turns:
    - {text: "The desktop app crashes when I share my screen", channel: chat, after: 0, issue: A}
    - {text: "While that reinstalls, where can I see past invoices?", channel: chat, after: 4, issue: B}
    - {text: "OK reinstalled and screen sharing still crashes it", channel: chat, after: 8, issue: A}
    - {text: "version 5.3", channel: chat, after: 2, issue: A}
- name: back to a refund after a size question
  turns:
    - {text: "I returned a coat two weeks ago and have had no refund", channel: chat, after: 0, issue: A}
    - {text: "Do the linen trousers come in a long leg?", channel: chat, after: 3, issue: B}
    - {text: "in navy", channel: chat, after: 1, issue: B}
    - {text: "anyway, about the coat, which card will the money go to?", channel: chat, after: 3, issue: A}
- name: two topics interleaved at a vet
  turns:
    - {text: "I need to move Biscuit's vaccination appointment", channel: chat, after: 0, issue: A}
    - {text: "And how much is your monthly pet health plan?", channel: chat, after: 2, issue: B}
    - {text: "For the jab, Thursday afternoon would suit", channel: chat, after: 3, issue: A}
    - {text: "Does the plan price go down for a second cat?", channel: chat, after: 2, issue: B}
- name: back to the first of three topics
  turns:
    - {text: "My doorbell camera isn't recording at night", channel: chat, after: 0, issue: A}
    - {text: "Can I add my wife as a second user?", channel: chat, after: 5, issue: B}
    - {text: "What does cloud storage cost per year?", channel: chat, after: 3, issue: C}
    - {text: "I turned on infrared like you said and there are still no night clips", channel: chat, after: 6, issue: A}
- name: back to a fee by email
  turns:
    - {text: "Why was I charged a £12 overdraft fee?", channel: chat, after: 0, issue: A}
    - {text: "How do I order a new chequebook?", channel: chat, after: 4, issue: B}
    - {text: "I still don't understand the overdraft charge, as my balance never went below zero.", channel: email, after: 2800, issue: A}
    - {text: "Please look at it again.", channel: email, after: 600, issue: A}
- name: back to an import after seats
  turns:
    - {text: "Our contact import fails at row 500 with an encoding error.", channel: email, after: 0, issue: A}
    - {text: "Separately, what would it cost to add five more seats?", channel: email, after: 300, issue: B}
    - {text: "I saved the contacts file as UTF-8 and the import stops at the same row.", channel: email, after: 1200, issue: A}
    - {text: "On the extra seats, make it eight rather than five.", channel: email, after: 200, issue: B}
- name: back to luggage after miles
  turns:
    - {text: "my suitcase didn't come off the flight from Lisbon", channel: phone, after: 0, issue: A}
    - {text: "How long before my air miles expire?", channel: chat, after: 900, issue: B}
    - {text: "and has anyone found my bag yet", channel: chat, after: 4, issue: A}
    - {text: "it's red with a yellow strap", channel: chat, after: 1, issue: A}
- name: back to the first question by pointing
  turns:
    - {text: "Can I take my bike on the overnight ferry?", channel: chat, after: 0, issue: A}
    - {text: "Do the cabins have their own showers?", channel: chat, after: 2, issue: B}
    - {text: "Going back to my first question, do I need to reserve a space for it?", channel: chat, after: 3, issue: A}
- name: two late orders kept apart
  turns:
    - {text: "Order 41077 hasn't arrived", channel: chat, after: 0, issue: A}
    - {text: "Order 41552 hasn't arrived either, that's a separate one going to my office", channel: chat, after: 4, issue: B}
    - {text: "Any update on 41077?", channel: email, after: 2800, issue: A}
    - {text: "And where is 41552 now?", channel: email, after: 60, issue: B}
- name: order id ties different wording
  turns:
    - {text: "The mirror in order HM-8830 arrived with a crack across one corner.", channel: email, after: 0, issue: A}
    - {text: "hi I'm calling about H M 8830, nobody's got back to me", channel: phone, after: 3000, issue: A}
    - {text: "HM-8830, do you want photos?", channel: chat, after: 1500, issue: A}
- name: wrong size and damaged goods in separate orders
  turns:
    - {text: "Order #7712 came with a size 10 dress instead of a 14.", channel: email, after: 0, issue: A}
    - {text: "Order #7905 arrived today and the perfume bottle was smashed.", channel: email, after: 1400, issue: B}
    - {text: "do I need a label to send back #7712?", channel: chat, after: 1600, issue: A}
    - {text: "and for #7905 I'd like a refund, not a replacement", channel: chat, after: 5, issue: B}
- name: order id given late
  turns:
    - {text: "I'm missing the screws for my desk", channel: chat, after: 0, issue: A}
    - {text: "DK-55102", channel: chat, after: 2, issue: A}
    - {text: "Regarding DK-55102: has the hardware pack been posted?", channel: email, after: 4000, issue: A}
- name: two invoices with separate problems
  turns:
    - {text: "Invoice INV-3301 has the wrong company address on it.", channel: email, after: 0, issue: A}
    - {text: "Invoice INV-3378 bills us for 40 licences, but we only have 25.", channel: email, after: 200, issue: B}
    - {text: "We still need the corrected INV-3301 for our auditors.", channel: email, after: 2700, issue: A}
    - {text: "I'm phoning about invoice INV-3378 and the overcharge", channel: phone, after: 1300, issue: B}
- name: two bookings at a travel agent
  turns:
    - {text: "Please cancel booking TR-6621, the Rome hotel", channel: chat, after: 0, issue: A}
    - {text: "For booking TR-7040 I need to add a child seat to the hire car", channel: chat, after: 3, issue: B}
    - {text: "I have not had a cancellation confirmation for TR-6621.", channel: email, after: 1900, issue: A}
- name: same fault on a different order
  turns:
    - {text: "The milk in grocery order 880214 was out of date.", channel: email, after: 0, issue: A}
    - {text: "Credit received, thank you.", channel: email, after: 120, issue: A}
    - {text: "The eggs in today's order 883970 were broken.", channel: email, after: 7100, issue: B}
    - {text: "Four out of the twelve.", channel: email, after: 90, issue: B}
- name: order id ties across a second topic
  turns:
    - {text: "Can you change the delivery address on order PB-1194?", channel: chat, after: 0, issue: A}
    - {text: "Do you sell gift vouchers?", channel: chat, after: 3, issue: B}
    - {text: "it's about order PB-1194, I want to be sure it's going to the new house", channel: phone, after: 1500, issue: A}
- name: two refunds with bare ids
  turns:
    - {text: "Where is my refund for order 62018?", channel: chat, after: 0, issue: A}
    - {text: "I also need to cancel order 62944 before it ships", channel: chat, after: 3, issue: B}
    - {text: "62018?", channel: chat, after: 1400, issue: A}
    - {text: "and did 62944 get stopped in time", channel: chat, after: 6, issue: B}
- name: thanks but the printer streaks again
  turns:
    - {text: "My printer leaves white streaks across photos", channel: chat, after: 0, issue: A}
    - {text: "Cleaning the heads worked, thanks!", channel: chat, after: 12, issue: A}
    - {text: "Thanks for yesterday, but the lines are back", channel: chat, after: 1500, issue: A}
- name: thanks but the link has expired
  turns:
    - {text: "I need to reset my password", channel: chat, after: 0, issue: A}
    - {text: "Thanks, but that link says it has expired", channel: chat, after: 3, issue: A}
    - {text: "thank you, but the new one does too", channel: chat, after: 4, issue: A}
    - {text: "I'm in now, cheers", channel: chat, after: 5, issue: A}
- name: thanks but the refund is short
  turns:
    - {text: "Please refund the cancelled cookery class, I paid £80.", channel: email, after: 0, issue: A}
    - {text: "Thank you, but only £60 has come through.", channel: email, after: 2900, issue: A}
    - {text: "I appreciate the reply, but that doesn't explain the other £20.", channel: email, after: 1400, issue: A}
- name: thanks but the menu is not there
  turns:
    - {text: "How do I turn off autoplay?", channel: chat, after: 0, issue: A}
    - {text: "thanks but I don't see that option", channel: chat, after: 2, issue: A}
    - {text: "I'm on the iPad", channel: chat, after: 1, issue: A}
- name: thanks but the alarm keeps beeping
  turns:
    - {text: "my smoke alarm chirps every minute even with a new battery", channel: phone, after: 0, issue: A}
    - {text: "Thanks for the tip on the phone, but it's started beeping again", channel: chat, after: 200, issue: A}
    - {text: "held it for 15 seconds, no luck", channel: chat, after: 5, issue: A}
- name: thanks but on one device only
  turns:
    - {text: "Shared calendars aren't syncing for our team.", channel: email, after: 0, issue: A}
    - {text: "Many thanks, the laptops are fine now, but the phones still show the old events.", channel: email, after: 240, issue: A}
    - {text: "All good on the phones too. Thanks again.", channel: email, after: 1300, issue: A}
- name: thanks then a new question at a cinema
  turns:
    - {text: "Do you have screenings with audio description?", channel: chat, after: 0, issue: A}
    - {text: "Perfect, thank you", channel: chat, after: 2, issue: A}
    - {text: "How do I check the balance on a gift card?", channel: chat, after: 1, issue: B}
- name: thanks and a new question in one message
  turns:
    - {text: "How do I submit a water meter reading?", channel: chat, after: 0, issue: A}
    - {text: "Thanks, done! Can I also switch to paperless bills?", channel: chat, after: 4, issue: B}
    - {text: "will that start straight away?", channel: chat, after: 2, issue: B}
- name: thanks then a second fault
  turns:
    - {text: "My fitness band won't pair with my phone", channel: chat, after: 0, issue: A}
    - {text: "it's connected now, thank you", channel: chat, after: 7, issue: A}
    - {text: "The sleep score always shows zero, has done for weeks", channel: chat, after: 2, issue: B}
    - {text: "yes I wear it all night", channel: chat, after: 2, issue: B}
- name: thanks twice with new questions
  turns:
    - {text: "What size storage unit do I need for a one-bedroom flat?", channel: chat, after: 0, issue: A}
    - {text: "Great, thanks. Can I get into the building at night?", channel: chat, after: 3, issue: B}
    - {text: "Lovely, ta. Do you take American Express?", channel: chat, after: 2, issue: C}
    - {text: "That's everything, bye", channel: chat, after: 1, issue: C}
- name: thanks then another billing question
  turns:
    - {text: "How do I update the card that my magazine subscription is paid from?", channel: email, after: 0, issue: A}
    - {text: "That worked, thank you.", channel: email, after: 100, issue: A}
    - {text: "One more thing: how much is a gift subscription for someone in Canada?", channel: email, after: 15, issue: B}
    - {text: "Six months would be enough.", channel: email, after: 200, issue: B}
- name: thanks then a new question then a relapse
  turns:
    - {text: "The till won't print receipts", channel: chat, after: 0, issue: A}
    - {text: "Sorted, the roll was in backwards. Thanks!", channel: chat, after: 6, issue: A}
    - {text: "How do I add a new staff member to the system?", channel: chat, after: 2, issue: B}
    - {text: "Spoke too soon, receipts have stopped printing again", channel: chat, after: 20, issue: A}
- name: greeting then thanks then account closure
  turns:
    - {text: "Hi there", channel: chat, after: 0, issue: A}
    - {text: "How can I download all my photos at once?", channel: chat, after: 1, issue: A}
    - {text: "Got them, thanks very much", channel: chat, after: 9, issue: A}
    - {text: "Now how do I delete my account?", channel: chat, after: 1, issue: B}
    - {text: "is that permanent?", channel: chat, after: 2, issue: B}
- name: meal kit skip then a complaint next day
  turns:
    - {text: "How do I skip next week's box?", channel: chat, after: 0, issue: A}
    - {text: "thanks", channel: chat, after: 2, issue: A}
    - {text: "I want to complain about your driver, who reversed into my gate this morning and drove off.", channel: email, after: 1600, issue: B}
    - {text: "I wrote to you about the damage your van did to my gate and nobody has replied", channel: phone, after: 2800, issue: B}
- name: bike shop service reworded after a helmet question
  turns:
    - {text: "The gears on my new bike keep slipping", channel: chat, after: 0, issue: A}
    - {text: "Thanks, I'll try that later. Do you stock children's helmets?", channel: chat, after: 5, issue: B}
    - {text: "hi the chain's still jumping about whenever I pedal uphill, I did turn the little adjuster", channel: phone, after: 4200, issue: A}
